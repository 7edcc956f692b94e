import { expect, test } from '@playwright/test';
import { pageFaults } from './page-checks';

test('a fault is found in each look that has it', async ({ page }) => {
  await page.setContent(`<html lang="en"><title>Faults</title>
    <style>
      @media (prefers-color-scheme: dark) { p { color: #eee } }
      @media (min-width: 400px) { button { display: none } }
    </style>
    <body style="background: white"><main><p>Pale</p><button></button></main>`);
  expect(await pageFaults(page)).toEqual([
    'dark, 1280 px: color-contrast: <p>Pale</p>',
    'light, 390 px: button-name: <button></button>',
  ]);
});
