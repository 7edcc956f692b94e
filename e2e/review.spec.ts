import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { markCorrections } from '@/demo/model/reviewer';
import { assistant, chatRecord, user } from '@/testing/chat-records';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { calling } from '@/testing/scripted-reply';
import { tempFolder } from '@/testing/temp-folder';
import { expect, testWithServer } from './fixtures';
import { expectAccessible, visit } from './page-checks';

let provider: MockProvider;
const test = testWithServer(async () => {
  provider = await startMockProvider();
  const settings = {
    model: 'mock/small',
    providers: { mock: { base_url: provider.url } },
    prices: { small: { input: 10, output: 10 } },
  };
  return { cwd: tempFolder({ 'skillgauge.yaml': JSON.stringify(settings) }) };
});

test.beforeAll(async ({ server }) => {
  const history = [user('Rename the column'), assistant('Renamed.'), user('No, I said the price column.')];
  const records = [1, 3].map((length) =>
    chatRecord({
      team: 'shop',
      session: 'rename',
      history: history.slice(0, length),
      reply: assistant('Renamed.'),
      timestamp: new Date(Date.now() - 600_000 + length * 1000).toISOString(),
    }),
  );
  writeFileSync(join(server.workspace, 'calls.jsonl'), records.map((record) => JSON.stringify(record)).join('\n'));
  await server.cli(['import', 'calls.jsonl']);
});
test.afterAll(() => provider.close());

test('a review shows its estimate, goes on through a reload, and leads to what it found', async ({ page }) => {
  let answer = (): void => {};
  const allowed = new Promise<void>((resolve) => {
    answer = resolve;
  });
  provider.script = async ({ prompt }) => {
    await allowed;
    const conversation = { prompts: [prompt], system: '', earlier: [], steps: [], tools: new Set() };
    const { tool, arguments: given } = markCorrections(conversation) as { tool: string; arguments: object };
    return calling(tool, given);
  };
  await visit(page, '/sessions');
  await page.getByRole('button', { name: 'Find corrections' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('1 unread turn in 1 session');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Start the review' }).click();
  await expect(dialog.getByRole('progressbar')).toBeVisible();

  await page.reload();
  await page.getByRole('button', { name: 'Reviewing: 0 of 1' }).click();
  answer();
  await expect(dialog).toContainText('read 1 of 1 turn and found 1 correction, for $0.01');
  await dialog.getByRole('link', { name: 'Show the sessions with corrections' }).click();
  await expect(page).toHaveURL(/signal=corrected/);
  await expect(dialog).toBeHidden();
  await expect(page.getByRole('link', { name: 'Rename the column' })).toBeVisible();
});

test('an admin turns the daily review on and off', async ({ page }) => {
  await visit(page, '/settings/data');
  const change = page.getByRole('button', { name: 'Change the daily review of shop' });
  for (const [budget, shown] of [
    ['0.5', 'Up to $0.50 a day, by mock/small'],
    ['', 'Off'],
  ] as const) {
    await change.click();
    await page.getByLabel('Budget for each day').fill(budget);
    await page.getByRole('button', { name: 'Save' }).click();
    await expect(page.getByRole('listitem').filter({ has: change })).toContainText(shown);
  }
});
