import { expect, type Page } from '@playwright/test';

export const PASSWORD = 'a few plain words';

/** Leaves the page on the overview, signed in as the new person. */
export async function acceptInvitation(page: Page, link: string, name: string): Promise<Page> {
  await page.goto(link);
  await page.getByLabel('Your name').fill(name);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Accept the invitation' }).click();
  await expect(page).toHaveURL('/');
  return page;
}
