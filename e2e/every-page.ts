import { expect, type Page, test } from '@playwright/test';
import type { RunningServer } from '@/testing/start-serve';
import { acceptInvitation } from './accept-invitation';
import { PAGES, type Samples } from './page-addresses';
import { consoleErrors, pageFaults } from './page-checks';

async function findSamples(page: Page, server: RunningServer): Promise<Samples> {
  const list = async (path: string) => (await (await page.request.get(`/api/v1/${path}`)).json()).items;
  const cli = async (...args: string[]) => (await server.cli(['--demo', ...args, '--json'])).json();
  const invite = async (email: string) => (await cli('users', 'invite', email, '--team', 'support')).url;
  const [[capture], runs, [proposal], [loop]] = await Promise.all(
    ['captures?failing=true&team=support', 'runs', 'proposals?status=pending', 'loops'].map(list),
  );
  const [costly] = await list('sessions?team=engineering&sort=cost');
  const run = runs.find(({ name }: { name: string }) => name === 'product-catalogue-v3');
  const [invitation, accepted] = await Promise.all([
    invite('invited@example.com'),
    invite('left@example.com'),
    cli('keys', 'create', '--team', 'support'),
  ]);
  await acceptInvitation(page, accepted, 'Left');
  await cli('users', 'role', 'left@example.com', 'support', 'none');
  return {
    capture: capture.id,
    session: String(new URLSearchParams({ session: capture.session, team: capture.team })),
    costly_session: String(new URLSearchParams({ session: costly.session, team: costly.team })),
    benchmark: run.benchmark_id,
    run: run.id,
    proposal: proposal.id,
    loop: loop.id,
    invitation,
    reset: (await cli('users', 'reset', 'left@example.com')).url,
  };
}

/** Opens every page on the demo, before anything in it has been approved or rejected. */
export async function expectEveryPageSound(page: Page, server: RunningServer): Promise<void> {
  const context = page.context();
  const owner = await context.cookies();
  const samples = await findSamples(page, server);
  const cookies = { owner, 'in no team': await context.cookies(), 'signed out': [] };
  const errors = consoleErrors(page);
  const titles = new Set<string>();

  for (const [route, { address, visitor, shows }] of Object.entries(PAGES)) {
    await test.step(route, async () => {
      await context.clearCookies({ name: /session/ });
      await context.addCookies(cookies[visitor ?? 'owner']);
      expect((await page.goto(address?.(samples) ?? route))?.status()).toBe(200);
      await expect.soft(page.getByRole('main')).toContainText(shows);
      if (!visitor) await expect(page.getByRole('note').filter({ hasText: 'Sample data' })).toBeVisible();
      await expect(page.locator('main .animate-pulse, main figure > :is(:empty, :has(> template))')).toHaveCount(0);
      expect.soft([...(await pageFaults(page)), ...errors.splice(0)], route).toEqual([]);
      await expect(page.locator('head > title')).toHaveCount(1);
      titles.add(await page.title());
    });
  }
  expect([...titles].filter((title) => /. · Skillgauge$/.test(title))).toHaveLength(Object.keys(PAGES).length);
}
