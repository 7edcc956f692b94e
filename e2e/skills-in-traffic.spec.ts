import { skillConversation } from '@/testing/skill-traffic';
import { tempFolder } from '@/testing/temp-folder';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, expectAccessible, visit } from './page-checks';

const test = testWithServer(() => ({ cwd: tempFolder({}) }));

test('a skill that only traffic has shown is compared version by version', async ({ page, server }) => {
  const errors = consoleErrors(page);
  const records = Array.from({ length: 17 }, (_, at) =>
    at < 8
      ? skillConversation(at, 'HTTP 500 broken', 'Call the old API.')
      : skillConversation(at, undefined, at < 16 ? 'Call the new API.' : 'Call the newest API.'),
  );
  const data = records.flatMap((calls) => calls.map((record) => JSON.stringify(record))).join('\n');
  expect((await page.request.post('/api/v1/captures', { data, headers: { origin: server.url } })).ok()).toBe(true);

  await visit(page, '/skills');
  const row = page.getByRole('table', { name: 'Skills', exact: true }).getByRole('row', { name: /orders/ });
  await expect(row).toContainText('Seen in traffic');
  await row.getByRole('link').click();
  const use = page.getByRole('region', { name: 'In real use' });
  await expect(use).toContainText('Too few loads to compare v3 with v2');
  await expect(page.getByRole('button', { name: /Restore/ })).toHaveCount(0);

  await use.getByRole('link', { name: 'v2', exact: true }).click();
  await expect(use).toContainText('v2 does better than v1');
  await expect(use).toContainText('The share of loads with a failure fell from 100% to 0%.');
  await expect(use.getByRole('listitem', { name: 'v1' })).toContainText(
    /HTTP 500.* in 8 loads, 100% \(67.6% to 100%\)/,
  );
  await expectAccessible(page);

  await use.getByRole('link', { name: 'Its failures' }).click();
  await expect(page).toHaveURL(/failures\?skill=orders/);
  await expect(page.getByRole('row', { name: /HTTP 500/ })).toHaveCount(1);
  expect(errors).toEqual([]);
});
