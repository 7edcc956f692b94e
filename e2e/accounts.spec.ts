import type { Browser, Page } from '@playwright/test';
import { chatRecord, user } from '@/testing/chat-records';
import type { RunningServer } from '@/testing/start-serve';
import { acceptInvitation, PASSWORD } from './accept-invitation';
import { importRecords } from './capture-samples';
import { expect, testWithServer } from './fixtures';
import { expectAccessible, visit } from './page-checks';

const test = testWithServer();

test.beforeAll(({ server }) =>
  importRecords(
    server,
    ['shop', 'legal'].map((team) => chatRecord({ team, history: [user(`A question from ${team}`)] })),
  ),
);

async function invited(browser: Browser, server: RunningServer, name: string, ...options: string[]): Promise<Page> {
  const { url } = (await server.cli(['users', 'invite', `${name}@example.com`, ...options, '--json'])).json();
  return acceptInvitation(await browser.newPage(), url, name);
}

async function signIn(page: Page, email: string, password: string): Promise<void> {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  const answered = page.waitForResponse((response) => response.request().method() === 'POST');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await answered;
}

test('an invited viewer sees one team, follows a shared link, and is out once removed', async ({ page, browser }) => {
  const dialog = page.getByRole('dialog');
  await visit(page, '/settings/people');
  await page.getByRole('button', { name: 'Invite' }).click();
  await dialog.getByLabel('Email').fill('reader@example.com');
  await dialog.getByLabel('Team', { exact: true }).fill('shop');
  await dialog.getByLabel('Role').selectOption('viewer');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Create the link' }).click();
  const link = await dialog.getByText(/join\?token=/).innerText();

  const reader = await acceptInvitation(await browser.newPage(), link, 'Reader');
  await reader.getByRole('button', { name: 'Sign out' }).click();
  await expect(reader).toHaveURL('/sign-in');
  await reader.goto(link);
  await expect(reader.getByRole('heading', { name: 'That link no longer works' })).toBeVisible();
  await reader.goto('/captures?q=question');
  await signIn(reader, 'reader@example.com', 'not the password');
  await expect(reader.getByText('The email or the password is wrong.')).toBeVisible();
  await signIn(reader, 'reader@example.com', PASSWORD);
  await expect(reader).toHaveURL('/captures?q=question');
  await expect(reader.getByText('A question from shop')).toBeVisible();
  await expect(reader.getByText('legal')).toHaveCount(0);
  await expect(reader.getByRole('button', { name: 'Import' })).toHaveCount(0);
  await reader.goto('/settings/people');
  await expect(reader.getByText('This page is for admins')).toBeVisible();

  await visit(page, '/settings/people');
  await page.getByRole('button', { name: 'Change the roles of Reader' }).click();
  await dialog.getByRole('button', { name: 'Remove from shop' }).click();
  await dialog.getByRole('button', { name: 'Save roles' }).click();
  await expect(page.getByRole('row', { name: /Reader/ })).toContainText('no team');
  await reader.goto('/captures');
  await expect(reader.getByRole('heading', { name: 'You are not in a team' })).toBeVisible();

  await page.getByRole('button', { name: 'Remove the account of Reader' }).click();
  await dialog.getByRole('button', { name: 'Remove account' }).click();
  await expect(page.getByText('reader@example.com')).toHaveCount(0);
  await reader.goto('/');
  await expect(reader).toHaveURL('/sign-in');

  await visit(page, '/settings/audit?q=reader');
  await expect(page.getByRole('row')).toContainText([
    'What',
    'Removed the account',
    'viewer → none',
    'Joined',
    'Invited',
  ]);
});

test('a member of two teams chooses where an import goes, and changes their password', async ({ browser, server }) => {
  const page = await invited(browser, server, 'both', '--team', 'shop', 'web');
  await visit(page, '/captures');
  await page.getByRole('button', { name: 'Import' }).click();
  await page.getByRole('dialog').getByLabel('Team').selectOption('web');
  const buffer = Buffer.from(JSON.stringify(chatRecord({ history: [user('Dropped in')] })));
  await page.getByLabel('choose files').setInputFiles({ name: 'one.jsonl', mimeType: 'text/plain', buffer });
  const teams = async () =>
    (await (await page.request.get('/api/v1/costs?group_by=team')).json()).rows
      .map(({ team }: { team: string }) => team)
      .sort();
  await expect.poll(teams).toEqual(['shop', 'web']);

  await visit(page, '/settings/account');
  await page.getByRole('button', { name: 'Change password' }).click();
  await page.getByLabel('Current password').fill(PASSWORD);
  await page.getByLabel('New password').fill('some other plain words');
  await page.getByRole('button', { name: 'Save the password' }).click();
  await expect(page.getByText('Your password is changed')).toBeVisible();
  expect(await teams()).toEqual(['shop', 'web']);
});

test('the owner sets a password, guesses at it are cut short, and a reset link gets in', async ({
  page,
  browser,
  server,
}) => {
  await visit(page, '/settings/account');
  await page.getByRole('button', { name: 'Set an email and password' }).click();
  await page.getByLabel('Your name').fill('The owner');
  await page.getByLabel('Email', { exact: true }).fill('boss@example.com');
  await page.getByRole('dialog').getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('button', { name: 'Change password' })).toBeVisible();

  const visitor = await browser.newPage({ javaScriptEnabled: false });
  for (let guess = 1; guess <= 6; guess++) {
    const claimed = `203.0.113.${guess}`;
    await visitor.setExtraHTTPHeaders({ 'x-forwarded-for': claimed, 'x-skillgauge-peer': claimed });
    await visitor.goto('/sign-in');
    await signIn(visitor, 'boss@example.com', `guess ${guess}`);
    await expect(visitor.getByRole('alert')).toContainText(guess <= 5 ? 'is wrong' : 'Too many attempts');
  }

  await visitor.goto((await server.cli(['users', 'reset', 'boss@example.com', '--json'])).json().url);
  await visitor.getByLabel('Password').fill('some other plain words');
  await visitor.getByRole('button', { name: 'Save the password' }).click();
  await expect(visitor).toHaveURL('/');
  expect((await page.request.get('/api/v1/me')).status()).toBe(401);
});
