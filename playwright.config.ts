import { defineConfig } from '@playwright/test';
import { findBrowser } from '@/scripts/find-browser';

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  globalSetup: './testing/global-setup.ts',
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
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
