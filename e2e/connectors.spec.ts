import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listedServer, ticketTraffic } from '@/testing/connectors';
import { startOAuthServer } from '@/testing/oauth-server';
import { replying, startUpstream } from '@/testing/upstream';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, visit } from './page-checks';

const test = testWithServer();

test("the page shows the audit's figures and findings, and no secret", async ({ page, server }) => {
  test.slow();
  const errors = consoleErrors(page);
  const card = (name: string) => page.getByRole('region', { name, exact: true });
  await visit(page, '/');
  await page.getByRole('link', { name: 'Connectors' }).click();
  await expect(page.getByText('No connectors yet')).toBeVisible({ timeout: 30_000 });
  await expect(card('Add a connector')).toContainText('skillgauge mcp import');

  const [wiki, billing] = await Promise.all([startOAuthServer(), startUpstream()]);
  billing.answer = replying('<html>Back soon</html>', {}, 503);
  const connectors = {
    desk: { ...listedServer(), load: 'deferred' },
    tracker: { command: 'tracker', args: ['--token', 'typed-in-secret'], env: ['TRACKER_KEY'] },
    wiki: { url: wiki.url },
    billing: { url: billing.url },
  };
  writeFileSync(join(server.workspace, 'skillgauge.yaml'), JSON.stringify({ connectors }));
  const lines = ticketTraffic().map((record) => JSON.stringify(record));
  writeFileSync(join(server.workspace, 'traffic.jsonl'), lines.join('\n'));
  await server.cli(['import', 'traffic.jsonl']);
  await visit(page, '/connectors');
  await expect(card('Servers').getByRole('listitem')).toContainText(['Not checked', 'TRACKER_KEY is not set']);

  await page.getByRole('button', { name: 'Check now' }).click();
  await expect(card('Servers').getByRole('listitem').first()).toContainText('Ready', { timeout: 60_000 });
  const [{ tokens, tools }] = (await server.cli(['mcp', 'audit', '--json'])).json().servers;
  await Promise.all([wiki.close(), billing.close()]);
  await expect(card('Servers').getByRole('listitem').nth(2)).toContainText(/Needs login.*skillgauge mcp login wiki/);
  await expect(card('Servers').getByRole('listitem').nth(3)).toContainText(/Not ready.*HTTP 503 Service Unavailable/);
  await expect(card('Use them in a coding client')).toContainText('skillgauge mcp export claude');
  await expect(card('Servers')).toContainText(`${tokens} tokens in 7 tools`);
  await expect(card('Tokens per tool').getByRole('row').nth(1)).toContainText(
    new RegExp(`${tools[0].name}.*${tools[0].tokens}`),
  );
  await expect(card('Overlapping descriptions')).toContainText('desk/lookup_contact');
  await expect(card('Tools that mirror REST endpoints')).toContainText('desk: ticket');
  await expect(card('Calls that recur together')).toContainText('list_tickets → get_ticket → update_ticket');
  expect(await page.content()).not.toContain('typed-in-secret');
  expect(errors).toEqual([]);
});
