import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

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

/** What is wrong with the screen in light, in dark and at 390 px: serious axe findings, and sideways scrolling. */
export async function pageFaults(page: Page): Promise<string[]> {
  const viewport = page.viewportSize();
  const faults: string[] = [];
  // A colour that is part-way through a transition would be measured as it stands.
  await page.addStyleTag({ content: '* { transition: none !important; animation: none !important }' });
  for (const { colorScheme, width } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    // The pages have no frames, for whose sake axe would open a second tab. Dark differs in its colours alone.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    const { violations } = await (colorScheme === 'dark'
      ? axe.withRules(['color-contrast', 'link-in-text-block'])
      : axe
    ).analyze();
    const found = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(' ')}`);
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

/** For dialogs and other states. Each page as it opens is checked in every-page.spec.ts. */
export async function expectAccessible(page: Page): Promise<void> {
  expect(await pageFaults(page)).toEqual([]);
}

/** Opens a page and waits until it has hydrated, which is when the theme toggle marks its choice. */
export async function visit(page: Page, path: string): Promise<void> {
  await page.goto(path);
  await expect(page.locator('[aria-label=Theme] [aria-pressed=true]')).toBeAttached();
}
