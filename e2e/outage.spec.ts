import { type StoppablePostgres, startStoppablePostgres } from '@/testing/stoppable-postgres';
import { expect, testWithServer } from './fixtures';
import { expectAccessible, visit } from './page-checks';

let postgres: StoppablePostgres;
const test = testWithServer(async () => {
  postgres = await startStoppablePostgres();
  return { env: { DATABASE_URL: postgres.url } };
});
test.afterAll(() => postgres.stop());

test('an unknown address and an unknown run are not found, and lead back', async ({ page }) => {
  for (const path of ['/nowhere', '/runs/none']) {
    expect((await page.goto(path))?.status()).toBe(404);
    await expect(page).toHaveTitle('Not found · Skillgauge');
    await expect(page.getByRole('link', { name: 'Go to the overview' })).toBeVisible();
  }
  await expectAccessible(page);
});

test('with the database down a page says so, keeps its address, and comes back', async ({ page }) => {
  await visit(page, '/');
  await postgres.stop();
  await page.getByRole('link', { name: 'Costs' }).click();
  await expect(page.getByText('The database is not answering')).toBeVisible();
  await page.reload();
  await expect(page.getByText('The database is not answering')).toBeVisible();
  await expect(page).toHaveURL('/costs');
  await expectAccessible(page);

  await postgres.start();
  await expect(page.getByText('No costs yet')).toBeVisible({ timeout: 60_000 });
  await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible();
});
