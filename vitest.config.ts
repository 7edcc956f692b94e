import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const root = fileURLToPath(new URL('.', import.meta.url));
const files = globSync('**/*.test.ts', { cwd: root, ignore: ['core', 'node_modules', 'dist'] });
// A mocked module would stay mocked for the next file in the process.
const mocking = files.filter((file) => /\bvi\.(do)?mock\(/i.test(readFileSync(root + file, 'utf8')));
// These two check what the shared processes do without: starting from source, and a Postgres that syncs to disk.
const isolated = [...mocking, 'cli/from-source.test.ts', 'db/client.test.ts'];

/** Folders by the length of their longest file, so that no long file is left running alone at the end. */
const ORDER = [
  'scripts',
  'worker',
  'e2e',
  'demo',
  'cli',
  'services/proposals',
  'gateway',
  'app',
  'adapters',
  'db',
  'services',
];

class LongestFirst extends BaseSequencer {
  override async sort(specifications: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(specifications);
    const under = (folder: string): TestSpecification[] =>
      sorted.filter(({ moduleId }) => join(moduleId).startsWith(join(root, folder)));
    return [...new Set([...ORDER.flatMap(under), ...sorted])];
  }
}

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
          env: { SKILLGAUGE_TEST_FSYNC: 'off' },
          setupFiles: ['testing/fresh-modules.ts'],
        },
      },
      { extends: true, test: { name: 'isolated', include: isolated } },
    ],
    globalSetup: 'testing/global-setup.ts',
    setupFiles: ['testing/clear-environment.ts'],
    // Many files mostly wait, for a server or for a lock to run out, and others can use their cores meanwhile.
    maxWorkers: availableParallelism() + 2,
    sequence: { sequencer: LongestFirst },
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
