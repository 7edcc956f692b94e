import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listedServer, ticketTraffic } from '@/testing/connectors';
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

  const connectors = {
    desk: { ...listedServer(), load: 'deferred' },
    tracker: { command: 'tracker', args: ['--token', 'typed-in-secret'], env: ['TRACKER_KEY'] },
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
