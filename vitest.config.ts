import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('.', import.meta.url));
const files = globSync('**/*.test.ts', { cwd: root, ignore: ['core', 'node_modules', 'dist'] });
// A mocked module would stay mocked for the next file in the process.
const isolated = files.filter((file) => /\bvi\.(do)?mock\(/i.test(readFileSync(root + file, 'utf8')));

export default defineConfig({
  resolve: { alias: { '@': root } },
  test: {
    projects: [
      // core keeps no state, so its tests can share a process and load each module once.
      { extends: true, test: { name: 'core', include: ['core/**/*.test.ts'], isolate: false } },
      {
        extends: true,
        test: {
          name: 'shared',
          include: ['**/*.test.ts'],
          exclude: ['core', 'node_modules', '.next', 'dist', ...isolated],
          isolate: false,
          setupFiles: ['testing/fresh-modules.ts'],
        },
      },
      { extends: true, test: { name: 'isolated', include: isolated } },
    ],
    globalSetup: 'testing/global-setup.ts',
    setupFiles: ['testing/clear-environment.ts'],
    // Much of the time goes on waiting for servers, so a spare core is not needed.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
