import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    projects: [
      // core keeps no state, so its tests can share a process and load each module once.
      { extends: true, test: { name: 'core', include: ['core/**/*.test.ts'], isolate: false } },
      {
        extends: true,
        test: { name: 'rest', include: ['**/*.test.ts'], exclude: ['core', 'node_modules', '.next', 'dist'] },
      },
    ],
    globalSetup: 'testing/global-setup.ts',
    setupFiles: 'testing/clear-environment.ts',
    // Much of the time goes on waiting for servers, so a spare core is not needed.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
