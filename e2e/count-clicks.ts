import type { Page } from '@playwright/test';
import { visit } from './page-checks';

/**
 * Opens the home page, and does the job. The browser itself counts each press of a button or a key, and an address that
 * was loaded in place of a click makes the count infinite.
 */
export async function clicksFromHome(page: Page, job: () => Promise<void>): Promise<number> {
  await visit(page, '/');
  await page.evaluate(() => {
    const root = document.documentElement;
    root.dataset.clicks = '0';
    for (const type of ['pointerdown', 'keydown']) {
      addEventListener(type, () => root.setAttribute('data-clicks', String(Number(root.dataset.clicks) + 1)), true);
    }
  });
  await job();
  return Number((await page.locator('html').getAttribute('data-clicks')) ?? Infinity);
}
