import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { chatRecord, user } from '@/testing/chat-records';
import { tempFolder } from '@/testing/temp-folder';
import { acceptInvitation } from './accept-invitation';
import { FAILED_TRIAL, importRecords, jsonl } from './capture-samples';
import { expect, testWithServer } from './fixtures';
import { expectAccessible, visit } from './page-checks';

const test = testWithServer();
test.describe.configure({ mode: 'serial' });

const asking = (text: string) => chatRecord({ id: text, history: [user(text)] });

async function drop(page: Page, files: Record<string, string>) {
  const dataTransfer = await page.evaluateHandle((contents) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(contents)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent('main', 'dragenter', { dataTransfer });
  await expect(page.getByText('Drop to import')).toBeVisible();
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

test("an empty install shows the gateway's real address, and notices the first capture", async ({ page, server }) => {
  await visit(page, '/');
  await expect(page.getByText(`ANTHROPIC_BASE_URL=${server.gatewayUrl}/anthropic`)).toBeVisible();
  await expect(page.getByText('Sample data.', { exact: true })).toHaveCount(0);
  await expectAccessible(page);

  await importRecords(server, [FAILED_TRIAL]);
  await page.getByRole('region', { name: 'Recent failures' }).getByText('How many kettles').click();
  await expect(page.getByRole('region', { name: 'Failure', exact: true })).toContainText('No route /stok');
});

test('dropped files show progress, name a bad line and keep the rest', async ({ page }) => {
  await visit(page, '/captures?team=support');
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route('**/api/v1/captures?*', (route) => held.then(() => route.continue()));
  await drop(page, {
    'monday.jsonl': `${jsonl([asking('First')])}{"request": oops}\n${jsonl([asking('Second')])}`,
    'tuesday.jsonl': jsonl([asking('Second'), asking('Third')]),
  });
  await expect(page.getByRole('progressbar', { name: 'Importing monday.jsonl' })).toBeVisible();
  release();

  const dialog = page.getByRole('dialog');
  await expect(dialog.getByText('2 captures imported, 1 line rejected')).toBeVisible();
  await expect(dialog.getByRole('list', { name: 'Rejected lines' })).toContainText(/^Line 2: .*JSON/);
  await expect(dialog.getByText('1 capture imported, 1 already there')).toBeVisible();
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Done' }).click();
  await expect(page.locator('tbody tr')).toHaveCount(3);
});

test('the file picker imports into a new team', async ({ page }) => {
  await visit(page, '/captures');
  await page.getByRole('button', { name: 'Import' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Team').fill('R&D');
  const file = { name: 'one.jsonl', mimeType: 'text/plain', buffer: Buffer.from(jsonl([asking('Picked')])) };
  await dialog.getByLabel('choose files').setInputFiles(file);
  await dialog.getByRole('button', { name: 'Done' }).click();
  await expect(page.getByRole('row', { name: /Picked/ })).toContainText('R&D');
});

test('a dropped folder is one row, whose unrelated files are passed over', async ({ page }) => {
  const folder = tempFolder({
    'logs/a/monday.jsonl': jsonl([asking('In a folder'), asking('Beside it')]),
    'logs/b/c/broken.jsonl': '{"request": oops}\n',
    'logs/settings.json': '{"theme": "dark"}',
    'logs/notes.md': 'Not read',
    'logs/node_modules/other.jsonl': jsonl([asking('Not read')]),
  });
  await visit(page, '/');
  // Only the browser itself can make the entries of a folder.
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(folder, 'logs')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await browser.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  }
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByText('2 captures imported, 1 line rejected, 1 unrelated file skipped')).toBeVisible();
  await expect(dialog.getByRole('list', { name: 'Rejected lines' })).toContainText('logs/b/c/broken.jsonl, line 1');

  await dialog.getByLabel('a folder').setInputFiles(join(folder, 'logs'));
  await expect(dialog.getByText('0 captures imported, 2 already there, 1 line rejected')).toBeVisible();
});

test('old captures fill the overview, whose range is in the address', async ({ page, server }) => {
  const { url } = (await server.cli(['users', 'invite', 'new@example.com', '--team', 'archive', '--json'])).json();
  await acceptInvitation(page, url, 'Newcomer');
  await expect(page.getByText('x-skillgauge-team: archive')).toBeVisible();
  await importRecords(server, [{ ...FAILED_TRIAL, team: 'archive', timestamp: '2024-03-01T00:00:00Z' }]);
  const causes = page.getByRole('region', { name: 'Top causes of failure' });
  await expect(causes).toContainText('HTTP 404');
  await page.getByLabel('Time range').selectOption('7d');
  await expect(page).toHaveURL('/?range=7d&tz=UTC');
  await expect(causes).toHaveCount(0);
  await page.goBack();
  await expect(causes).toBeVisible();

  const now = { ...FAILED_TRIAL, team: 'archive', timestamp: new Date().toISOString() };
  await importRecords(server, [{ ...now, prompt: 'old', timestamp: '2024-03-02T00:00:00Z' }, now]);
  for (const path of ['/', '/costs']) {
    await visit(page, path);
    await expect(page.getByLabel('Time range')).toHaveValue('all');
  }
  await visit(page, '/?range=30d');
  await expect(page.getByText(/This range leaves out \d+ captures/)).toBeVisible();
  await page.getByRole('link', { name: 'Show all time' }).click();
  await expect(page.getByLabel('Time range')).toHaveValue('all');
});
