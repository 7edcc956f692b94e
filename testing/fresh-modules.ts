// Runs before each test file that shares a process. Libraries stay loaded, and our own modules start again with no state.
import { afterAll, vi } from 'vitest';

vi.resetModules();
// State that the dashboard's bundle shares with the server is kept on `globalThis`, where it outlives its module.
for (const name of Object.keys(globalThis)) {
  if (name.startsWith('skillgauge')) Reflect.deleteProperty(globalThis, name);
}

// Threads and the watchdog come from the build, as commands do. Loading them from source takes seconds.
if (process.env.SKILLGAUGE_TEST_BUILT === '1') {
  vi.doMock(import('@/adapters/package-files'), async (original) => {
    const files = await original();
    return { ...files, RUNS_FROM_SOURCE: false, entryFile: (entry) => files.packagePath('dist', `${entry}.js`) };
  });
}

const folder = process.cwd();
afterAll(() => {
  vi.useRealTimers();
  process.chdir(folder);
});
