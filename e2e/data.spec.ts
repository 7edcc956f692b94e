import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { markedConversation } from '@/testing/marked-traffic';
import { type RunningServer, startServe } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';
import { expect, testWithServer } from './fixtures';
import { expectAccessible, visit } from './page-checks';

const test = testWithServer();

async function captureIds(server: RunningServer, key: string, query: string): Promise<string[]> {
  const answer = await fetch(`${server.url}/api/v1/captures?${query}`, { headers: { authorization: `Bearer ${key}` } });
  return (await answer.json()).items.map(({ id }: { id: string }) => id);
}

let key: string;
test.beforeAll(async ({ server }) => {
  const records = [
    ...markedConversation('Ada', { team: 'shop', user: 'ada' }),
    ...markedConversation('Bo', { team: 'shop', session: 'checkout' }),
    ...markedConversation('Cy', { team: 'legal' }),
  ];
  writeFileSync(join(server.workspace, 'calls.jsonl'), records.map((record) => JSON.stringify(record)).join('\n'));
  await server.cli(['import', 'calls.jsonl']);
  key = await server.createKey('shop', 'admin');
});

test('a retention period shows what will go, and the worker then drops it', async ({ page, server }) => {
  await visit(page, '/settings/data');
  await page.getByRole('button', { name: 'Change the retention of legal' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Days to keep content').fill('30');
  await dialog.getByRole('button', { name: 'Review' }).click();
  await expect(dialog).toContainText('3 older captures lose prompts');
  await dialog.getByRole('button', { name: 'Confirm' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'legal' }).first()).toContainText('Kept for 30 days');

  await expect.poll(() => captureIds(server, key, 'q=Cy'), { timeout: 30_000 }).toEqual([]);
  await visit(page, `/captures/${(await captureIds(server, key, 'team=legal'))[0]}`);
  await expect(page.getByText('Its content has expired')).toBeVisible();
});

test("a user's captures are counted, deleted and entered in the audit log", async ({ page, server }) => {
  await visit(page, '/settings/data');
  const dialog = page.getByRole('dialog');
  const review = async (label: string) => {
    await page.getByLabel('User label').fill(label);
    await page.getByRole('button', { name: 'Review', exact: true }).click();
  };
  await review('nobody');
  await expect(dialog.getByRole('alert')).toContainText('No capture has the user "nobody"');
  await expect(dialog.getByRole('button', { name: 'Delete for good' })).toBeDisabled();
  await dialog.getByRole('button', { name: 'Cancel' }).click();

  await review('ada');
  await expect(dialog).toContainText('This deletes 3 captures in 1 session of the team shop');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Delete for good' }).click();
  await expect(page.getByText('Deleted 3 captures')).toBeVisible();
  expect(await captureIds(server, key, 'user=ada')).toEqual([]);
  await visit(page, '/settings/audit');
  await expect(page.getByText('Deleted the captures of the user')).toBeVisible();
});

test('a capture, or its whole session, is deleted from its panel', async ({ page, server }) => {
  const [, middle] = await captureIds(server, key, 'session=checkout');
  await visit(page, `/captures?team=shop&capture=${middle}`);
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  const dialog = page.getByRole('dialog', { name: /^Delete this/ });
  await expect(dialog).toContainText('The content of 1 later capture that repeats it goes too');
  await dialog.getByLabel('What to delete').selectOption('session');
  await expect(dialog).toContainText('This deletes 3 captures');
  await dialog.getByRole('button', { name: 'Delete for good' }).click();
  await expect(page).toHaveURL(/\/captures\?team=shop$/);
  expect(await captureIds(server, key, 'session=checkout')).toEqual([]);
});

test('a server that has only just started takes a backup as it runs, with its keys', async ({ page, server }) => {
  const file = join(tempFolder(), 'backup');
  expect((await server.cli(['backup', file])).code).toBe(0);
  const skill = '---\nname: orders\ndescription: Look up orders.\n---\nCall the API.\n';
  const fresh = await startServe({ cwd: tempFolder({ 'skills/orders/SKILL.md': skill }) });
  try {
    await page.goto(fresh.signInUrl);
    await visit(page, `${fresh.url}/skills`);
    expect(await fresh.cli(['restore', file])).toMatchObject({ code: 0, stderr: '' });
    expect(await captureIds(fresh, key, '')).toEqual(await captureIds(server, key, ''));
    await page.goto((await fresh.cli(['sign-in'])).stdout.match(/http\S+/)?.[0] ?? '');
    await visit(page, `${fresh.url}/settings/data`);
    await expect(page.getByRole('button', { name: 'Change the retention of legal' })).toBeVisible();
  } finally {
    await fresh.stop();
  }
});
