import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

const COMMANDS = ['chromium', 'google-chrome', 'google-chrome-stable', 'microsoft-edge', 'chromium-browser'];
const APPLICATIONS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

/**
 * `CHROMIUM_PATH`, else Chromium's headless shell, else Playwright's own Chromium, else one that the system has. The
 * shell draws no browser around the page, which makes the tests much quicker.
 */
export function findBrowser(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = (command: string): string[] => folders.map((folder) => join(folder, command));
  const browsers = [
    ...onPath('chromium-headless-shell'),
    chromium.executablePath(),
    ...COMMANDS.flatMap(onPath),
    ...APPLICATIONS,
  ];
  return process.env.CHROMIUM_PATH || browsers.find(existsSync);
}
