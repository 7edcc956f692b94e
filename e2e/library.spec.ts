import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { skillText } from '@/testing/git-repository';
import { skillConversation } from '@/testing/skill-traffic';
import { tempFolder } from '@/testing/temp-folder';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, expectAccessible, visit } from './page-checks';

const test = testWithServer(() => ({
  cwd: tempFolder({
    'skills/orders/SKILL.md': skillText('orders', 'Call the old API.'),
    'skills/weather/SKILL.md': skillText('weather'),
  }),
}));

test('the library shows skills from the workspace, their traffic, and an edit as a diff', async ({ page, server }) => {
  const errors = consoleErrors(page);
  const records = [1, 2, 3].flatMap((number) =>
    skillConversation(number, number === 2 ? 'HTTP 500 broken' : undefined, 'Call the old API.'),
  );
  const data = records.map((record) => JSON.stringify(record)).join('\n');
  expect((await page.request.post('/api/v1/captures', { data, headers: { origin: server.url } })).ok()).toBe(true);

  await visit(page, '/skills');
  await expect(page.getByText('1 skill is listed and never loaded')).toBeVisible();
  const traffic = page.getByRole('table', { name: 'Skills in traffic' });
  await expect(traffic.getByRole('row', { name: /weather/ })).toContainText('Never loaded');
  await expect(traffic.getByRole('row', { name: /orders/ })).toContainText('33.3%');

  const edited = skillText('orders', 'Call the new API.\nSee [the fields](fields.md).').replaceAll('\n', '\r\n');
  writeFileSync(join(server.workspace, 'skills/orders/SKILL.md'), edited);
  await traffic.getByRole('link', { name: 'orders' }).click();
  const diff = page.getByRole('region', { name: 'v1 → v2' });
  await expect(diff).toContainText(/listing \d+ \(unchanged\), body \d+ → \d+ \(\+\d+\)/);
  await expect(diff.locator('del').first()).toHaveText('old');
  await expect(page.getByRole('region', { name: 'Lint' })).toContainText(/"fields.md" is not among.*Line 6/);
  await diff.getByText('Unified').click();
  await expect(page).toHaveURL(/layout=unified/);
  await expectAccessible(page);

  await page.getByRole('link', { name: '1 of 3 loads' }).click();
  await expect(page.getByRole('row', { name: /HTTP 500/ })).toHaveCount(1);
  await page.goBack();
  await page.getByRole('link', { name: 'See the captures' }).click();
  await expect(page.getByRole('row', { name: /Where is order/ })).toHaveCount(3);
  expect(errors).toEqual([]);
});

test('the current version can be written again once its SKILL.md is deleted or emptied', async ({ page, server }) => {
  const file = join(server.workspace, 'skills/orders/SKILL.md');
  const text = readFileSync(file, 'utf8');
  await visit(page, '/skills/orders');
  const version = await page
    .getByText(/^v\d+$/)
    .first()
    .textContent();
  for (const [state, lose] of [
    ['gone', () => rmSync(file)],
    ['empty', () => writeFileSync(file, '')],
  ] as const) {
    lose();
    await visit(page, '/skills/orders');
    const notice = page.getByText(`skills/orders/SKILL.md is ${state}`);
    await expect(notice).toBeVisible();
    await page.getByRole('button', { name: `Restore ${version}` }).click();
    await page.getByRole('button', { name: 'Restore this version' }).click();
    await expect(notice).toBeHidden();
    expect(readFileSync(file, 'utf8')).toBe(text);
  }
});
