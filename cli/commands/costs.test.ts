import { beforeAll, expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { storedIds } from '@/testing/stored-captures';

const database = useTestDatabase();
const cli = (...args: string[]) => runCli(args, { env: { DATABASE_URL: database.url } });

beforeAll(async () => {
  await storedIds(LOCAL_ACTOR, [chatRecord({ team: 'shop', cost_usd: 3 }), chatRecord({ team: 'help', cost_usd: 4 })]);
});

test('it prints a table, CSV or JSON, and names a wrong group', async () => {
  const [text, csv, json, wrong] = await Promise.all([
    cli('costs'),
    cli('costs', '--team', 'shop', '--by', 'team,skill', '--csv'),
    cli('costs', '--sessions', '1', '--json'),
    cli('costs', '--by', 'colour'),
  ]);
  expect(text.stdout).toMatch(/help .*\$4\.00.*\nshop .*\$3\.00.*\n\nTotal +\$7\.00/);
  expect(csv.stdout).toMatch(/"estimated"\r\n"shop",,1,100,0,0,10,0,3,0,0\r\n$/);
  expect(json.json().items).toMatchObject([{ team: 'help', cost_usd: 4 }]);
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining('"skill"') });
});

test('--failing counts what the line on failures does', async () => {
  const failed = (error) => ({ name: 'Bash', arguments: { command: 'go test ./...' }, error });
  await storedIds(LOCAL_ACTOR, [
    chatRecord({ team: 'lab', cost_usd: 1, tool_calls: [failed('--- FAIL: TestTill (0.00s)')] }),
    chatRecord({ team: 'lab', cost_usd: 2, tool_calls: [failed('bash: go: command not found')] }),
  ]);
  const { total, failing } = (await cli('costs', '--team', 'lab', '--failing', '--json')).json();
  expect([total.cost_usd, failing.cost_usd]).toEqual([2, 2]);
});

test('a budget is set, listed and removed', async () => {
  await cli('budgets', 'set', 'shop', '$5', '--thresholds', '90,50');
  expect((await cli('budgets', 'list')).stdout).toMatch(/shop +\$5\.00 +\$3\.00 .* 60% +50%, 90%/);
  const stopping = await cli('budgets', 'set', 'shop', '2', '--stop');
  expect(stopping.stdout).toContain('$3.00 of $2.00 is spent already, so the gateway refuses');
  expect((await cli('budgets', 'set', 'shop', '9')).stdout).toContain('It no longer stops the team');
  expect((await cli('budgets', 'remove', 'shop', '--json')).json()).toMatchObject({ team: 'shop' });
});
