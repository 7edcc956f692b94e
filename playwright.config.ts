import { defineConfig } from '@playwright/test';
import { findBrowser } from '@/scripts/find-browser';

/** These start first, so that no worker is left to finish one of them alone. */
const LONG_SPECS = ['demo.spec.ts', 'serve.spec.ts', 'wire-corpus.spec.ts'];

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  globalSetup: './testing/global-setup.ts',
  forbidOnly: Boolean(process.env.CI),
  projects: [
    { name: 'long', testMatch: LONG_SPECS },
    { name: 'short', testIgnore: LONG_SPECS },
  ],
  // Enough to keep two cores busy while a test waits for a poll or a restart.
  workers: 3,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    // Without a UTF-8 locale, Chromium drops a download's name if that is not ASCII.
    launchOptions: { executablePath: findBrowser(), env: { ...process.env, LC_ALL: 'C.UTF-8' } },
    locale: 'en-US',
    timezoneId: 'UTC',
    screenshot: 'only-on-failure',
  },
});
