// `npm test`: the unit and integration tests, then the browser tests, all against the build.
import { spawnSync } from 'node:child_process';
import { findBrowser } from './find-browser';

const PLAYWRIGHT = 'node_modules/@playwright/test/cli.js';

function passes(...args: string[]): boolean {
  const env = { ...process.env, SKILLGAUGE_TEST_BUILT: '1' };
  return spawnSync(process.execPath, args, { stdio: 'inherit', env }).status === 0;
}

function browserTestsPass(): boolean {
  if (findBrowser() || passes(PLAYWRIGHT, 'install', 'chromium', '--no-shell')) return passes(PLAYWRIGHT, 'test');
  console.error(
    '\nThe browser tests did NOT run: no Chrome or Chromium was found, and none could be downloaded.' +
      '\nInstall one, or set CHROMIUM_PATH to its program.',
  );
  return !process.env.CI;
}

const results = [passes('node_modules/vitest/vitest.mjs', 'run'), browserTestsPass()];
if (!process.env.CORPUS_DIR) console.error('\nCases on recorded traffic were skipped, since CORPUS_DIR is not set.');
process.exitCode = results.every(Boolean) ? 0 : 1;
