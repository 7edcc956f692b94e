import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

const LOOKS = [
  { colorScheme: 'light', width: 1280 },
  { colorScheme: 'dark', width: 390 },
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

/** Checks what is on screen, wide and light and then narrow and dark: no serious axe finding, no sideways scrolling. */
export async function expectAccessible(page: Page): Promise<void> {
  const viewport = page.viewportSize();
  // A colour that is part-way through a transition would be measured as it stands.
  await page.addStyleTag({ content: '* { transition: none !important; animation: none !important }' });
  for (const { colorScheme, width } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await new AxeBuilder({ page }).analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(' ')}`)).toEqual([]);
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
  await page.emulateMedia({ colorScheme: 'light' });
  if (viewport) await page.setViewportSize(viewport);
}

/** Opens a page and waits until it has hydrated, which is when the theme toggle marks its choice. */
export async function visit(page: Page, path: string): Promise<void> {
  await page.goto(path);
  await expect(page.locator('[aria-label=Theme] [aria-pressed=true]')).toBeAttached();
}
