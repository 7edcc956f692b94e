import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startMockProvider } from '@/testing/mock-provider';
import { calling } from '@/testing/scripted-reply';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, visit } from './page-checks';

const test = testWithServer();

// With a type in it, so that the built command has to load both the sandbox and what strips types.
const CODE = 'const ticket: { state: string } = await tools.desk.get_ticket({ id: 7 });\nreturn ticket.state;';

test('the way that won leads to its run, where calls stand under their code', async ({ page, server }) => {
  const errors = consoleErrors(page);
  const provider = await startMockProvider(
    ({ system, results: [result] }) =>
      result ?? (system.includes('run_code') ? calling('run_code', { code: CODE }) : 'No idea.'),
  );
  const files = {
    'skillgauge.yaml': {
      providers: { mock: { base_url: provider.url } },
      connectors: { desk: { url: 'http://127.0.0.1:1/mcp' } },
    },
    'benchmark.yaml': {
      model: 'mock/small',
      connectors: ['desk'],
      mocks: [{ connector: 'desk', tool: 'get_ticket', result: { state: 'open' } }],
      prompts: [{ text: 'How is ticket 7?', asserts: [{ type: 'response_contains', value: 'open' }] }],
    },
  };
  for (const [name, file] of Object.entries(files)) writeFileSync(join(server.workspace, name), JSON.stringify(file));
  const ran = await server.cli(['run', 'benchmark.yaml', '--baseline', 'eager,deferred,code', '--json']);
  await provider.close();
  expect(ran.json().loading).toMatchObject({ winner: 'code', rows: [{ score: 0 }, { score: 0 }, { score: 100 }] });

  await visit(page, '/connectors');
  const card = page.getByRole('region', { name: 'Best way to load' });
  await expect(card).toContainText('Code won: it passed the most prompts. Set load: code on desk to use it.');
  await card.getByRole('link', { name: /^code/ }).click();
  await page.getByText('How is ticket 7?').first().click();
  await page.getByText('run_code', { exact: true }).click();
  await expect(page.getByRole('list', { name: 'Calls that the code made' })).toContainText('get_ticket{"id":7}');
  expect(errors).toEqual([]);
});
