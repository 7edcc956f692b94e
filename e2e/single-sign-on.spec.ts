import type { Page } from '@playwright/test';
import { freePort } from '@/testing/free-port';
import { type IdentityProvider, startIdentityProvider } from '@/testing/identity-provider';
import { expect, testWithServer } from './fixtures';
import { expectAccessible, visit } from './page-checks';

let provider: IdentityProvider;

const test = testWithServer(async () => {
  const port = await freePort();
  provider = await startIdentityProvider(`http://127.0.0.1:${port}`);
  const SKILLGAUGE_OIDC_GROUPS = 'devs=shop:member, ops=billing:viewer';
  return { port, env: { ...provider.env, SKILLGAUGE_OIDC_GROUPS, SKILLGAUGE_PASSWORDS: 'off' } };
});
test.afterAll(() => provider?.close());

function addAccount(login: string, claims: object): void {
  provider.accounts.set(login, { email: `${login}@example.com`, email_verified: true, groups: ['devs'], ...claims });
}

async function logIn(page: Page, login: string, link = 'Continue with single sign-on'): Promise<void> {
  await page.getByRole('link', { name: link }).click();
  await page.getByLabel('Login').fill(login);
  await page.getByRole('button', { name: 'Log in' }).click();
}

async function startAfresh(page: Page, path = '/settings/account'): Promise<void> {
  await page.context().clearCookies();
  await page.goto(path);
}

const alertOf = (page: Page) => page.getByRole('main').getByRole('alert');

test('a wrong domain and an unverified address are refused, and the owner reads why', async ({ page, server }) => {
  addAccount('guest', { email: 'guest@example.net' });
  addAccount('unverified', { email_verified: false });
  const owner = await page.context().cookies();
  await startAfresh(page);
  await expect(page.getByLabel('Password')).toHaveCount(0);
  await logIn(page, 'guest');
  await expect(alertOf(page)).toContainText('Your email domain has no access here');
  await expectAccessible(page);
  await logIn(page, 'unverified', 'Use another account');
  await expect(alertOf(page)).toContainText('Your email address is not verified');
  expect((await server.cli(['users', 'list', '--json'])).json()).toMatchObject([{ id: 'owner' }]);

  await page.context().addCookies(owner);
  await visit(page, '/settings/audit?action=sign_in');
  await expect(page.getByRole('row')).toContainText([
    /Refused the sign-in of unverified@example.com.*no verified email address/,
    /Refused the sign-in of guest@example.net.*domain is not allowed/,
    /Signed in as owner/,
  ]);
});

test('a person signs in and makes a key, their callback cannot be replayed, and all ends with their group', async ({
  page,
  server,
}) => {
  addAccount('dev', { groups: ['devs', 'ops'] });
  await startAfresh(page);
  const returning = page.waitForRequest(/\/sign-in\/sso\/callback\?/);
  await logIn(page, 'dev');
  await expect(page).toHaveURL('/settings/account');
  await expect(page.getByRole('region', { name: 'Profile' })).toContainText(/billing viewer.*shop member · by group/);
  const callback = await returning;
  const { cookie = '' } = await callback.allHeaders();
  expect(cookie).toContain('oauth_state');

  await visit(page, '/settings/account');
  await page.getByRole('button', { name: 'Create a personal key' }).click();
  await expect(page.getByLabel('Team').getByRole('option')).toHaveText(['shop']);
  await page.getByRole('button', { name: 'Create key' }).click();
  const command = await page.getByRole('tabpanel').innerText();
  await expectAccessible(page);
  const [, key] = /^SKILLGAUGE_KEY=(\S+) skillgauge import --agent-logs --watch --server http/.exec(command) ?? [];
  const whose = () => fetch(`${server.url}/api/v1/me`, { headers: { authorization: `Bearer ${key}` } });
  expect(await (await whose()).json()).toMatchObject({ person: 'dev@example.com', roles: { shop: 'ingest' } });

  await startAfresh(page, callback.url());
  await expect(alertOf(page)).toContainText('That sign-in has expired');
  const withItsCookie = await fetch(callback.url(), { headers: { cookie }, redirect: 'manual' });
  expect(withItsCookie.headers.get('location')).toContain('refused=expired');
  expect(withItsCookie.headers.getSetCookie().join()).not.toContain('session_token');

  addAccount('dev', { groups: ['ops'] });
  await startAfresh(page);
  await logIn(page, 'dev');
  await expect(page.getByRole('region', { name: 'Profile' })).toContainText('billing viewer');
  await expect(page.getByRole('main')).not.toContainText('shop');
  expect((await whose()).status).toBe(401);

  addAccount('dev', { groups: [] });
  await startAfresh(page);
  await logIn(page, 'dev');
  await expect(alertOf(page)).toContainText('None of your groups has access here');
});

test('an invitation is accepted by single sign-on, from its own page only', async ({ page, server }) => {
  addAccount('invited', { groups: [] });
  const { url } = (await server.cli(['users', 'invite', 'invited@example.com', '--team', 'docs', '--json'])).json();
  await startAfresh(page, `/sign-in/sso?invitation=${new URL(url).searchParams.get('token')}`);
  await expect(page).toHaveURL(url);
  await expect(page.getByLabel('Password')).toHaveCount(0);
  await logIn(page, 'invited', 'Accept with single sign-on');
  await expect(page.getByRole('heading', { name: 'Welcome to Skillgauge' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Create a personal key' })).toBeVisible();
});
