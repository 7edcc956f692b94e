import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, type Page } from '@playwright/test';
import type Axe from 'axe-core';

/** In the page, once `AXE_SOURCE` has run there. */
declare const axe: typeof Axe;

const AXE_SOURCE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];
const LOOKS = [
  { colorScheme: 'light', width: 1280 },
  { colorScheme: 'dark', width: 1280 },
  { colorScheme: 'light', width: 390 },
] as const;

/** The list that it returns fills with whatever the page logs as an error from now on. */
export function consoleErrors(page: Page): string[] {
  const errors: string[] = [];
  page.on(
    'console',
    (message) => message.type() === 'error' && errors.push(`${message.text()} ${message.location().url}`),
  );
  return errors;
}

/** Runs in the page: these rules, or else all of them. */
async function seriousViolations(rules?: string[]): Promise<string[]> {
  const { violations } = await axe.run({ reporter: 'no-passes', ...(rules && { runOnly: rules }) });
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(' ')}`);
}

/** What is wrong with the screen in light, in dark and at 390 px: serious axe findings, and sideways scrolling. */
export async function pageFaults(page: Page): Promise<string[]> {
  const viewport = page.viewportSize();
  const faults: string[] = [];
  // A colour that is part-way through a transition would be measured as it stands.
  await page.addStyleTag({ content: '* { transition: none !important; animation: none !important }' });
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE_SOURCE);
  for (const { colorScheme, width } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    // Dark differs in its colours alone.
    const found = await page.evaluate(seriousViolations, colorScheme === 'dark' ? COLOUR_RULES : undefined);
    // A chart follows the window a moment late.
    await expect
      .poll(() => page.evaluate(() => document.documentElement.scrollWidth))
      .toBeLessThanOrEqual(width)
      .catch(() => found.push('It scrolls sideways.'));
    faults.push(...found.map((fault) => `${colorScheme}, ${width} px: ${fault}`));
  }
  if (viewport) await page.setViewportSize(viewport);
  return faults;
}

/** For dialogs and other states. Each page as it opens is checked in every-page.ts. */
export async function expectAccessible(page: Page): Promise<void> {
  expect(await pageFaults(page)).toEqual([]);
}

/** Opens a page and waits until it has hydrated, which is when the theme toggle marks its choice. */
export async function visit(page: Page, path: string): Promise<void> {
  await page.goto(path);
  await expect(page.locator('[aria-label=Theme] [aria-pressed=true]')).toBeAttached();
}
