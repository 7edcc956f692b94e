import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { snapshotOf } from '@/core/skills/snapshot';
import { storeCaptures } from '@/services/captures/store-captures';
import { getCosts } from '@/services/costs/get-costs';
import { withLearnedExamples } from '@/services/routing/learned-examples';
import { recordSkillVersion } from '@/services/skills/record-version';
import { assistant, callsTool, toolResult, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { startMockProvider } from '@/testing/mock-provider';
import { CLOSE_CALL, DESK, favoursBilling, routingWorkspace, skillFile } from '@/testing/routing-workspace';
import { runCli } from '@/testing/run-cli';
import { teamActor } from '@/testing/stored-captures';

const database = useTestDatabase();
const provider = await startMockProvider();
afterAll(() => provider.close());
beforeEach(() => void Object.assign(provider, { asked: [], script: favoursBilling }));

const cli = (cwd: string, ...args: string[]) => runCli(args, { cwd, env: { DATABASE_URL: database.url } });
const jeopardy = (changes: object, ...args: string[]) =>
  cli(routingWorkspace(provider.url, changes), 'jeopardy', 'benchmark.yaml', '--json', ...args);

test('reports skills and MCP tools with no key, variable or model call', async () => {
  const server = packagePath('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
  const result = await jeopardy({
    model: 'gpt-5-mini',
    skills: DESK.skills.map((skill) => ({ ...skill, env: ['DESK_URL'] })),
    connectors: {
      everything: { command: process.execPath, args: [server] },
      locked: { command: 'never-started', env: ['LOCKED_KEY'] },
    },
    prompts: [
      ...DESK.prompts,
      { text: 'What is the sum of two numbers?', route: 'get-sum' },
      { text: 'Hello', route: 'typo' },
    ],
  });
  const { prompts, pairs } = result.json();
  expect(result.code).toBe(0);
  expect(prompts[0]).toMatchObject({ text: CLOSE_CALL, conflict: true });
  expect(prompts.slice(1, 5)).toMatchObject(
    ['billing', 'weather', 'weather', 'get-sum'].map((route) => ({ route, conflict: false })),
  );
  expect(prompts[1].candidates[0]).toEqual({ name: 'billing', score: expect.any(Number), jaccard: 0.1818 });
  expect(pairs[0]).toMatchObject({ a: 'billing', b: 'support', jaccard: 1, conflict: true });
  expect(result.stderr).toMatch(/"locked" are left out: LOCKED_KEY[\s\S]*no skill or listed tool: typo/);
});

test('learns from successful loads, but not from a team that has its own skill of that name', async () => {
  const load = (team: string, text: string, error: string | false) => ({
    team,
    messages: [
      user(text),
      callsTool('1', 'read_skill', { name: 'support' }),
      toolResult('1', 'Text'),
      assistant('Done'),
    ],
    tool_calls: [{ name: 'read_skill', arguments: { name: 'support' }, result: 'Text', error }],
  });
  await storeCaptures(LOCAL_ACTOR, [
    load('learns', 'Printer jams', false),
    load('learns', 'Zebra quiz', 'No such skill'),
    load('other', 'Yoga mix', false),
    load('borrows', 'Kayak hire', false),
  ]);
  const own = snapshotOf([{ path: 'SKILL.md', content: Buffer.from('Relax.') }], 'support');
  await recordSkillVersion(LOCAL_ACTOR, own, { team: 'other' });
  const prompts = ['My printer jammed', 'Zebra quiz', 'Yoga mix', 'Kayak hire'].map((text) => ({ text }));
  const result = await jeopardy({ prompts }, '--team', 'learns', '--strict');
  expect(result.json().prompts).toMatchObject([
    { route: 'support' },
    { route: null },
    { route: null },
    { route: 'support' },
  ]);
  const member = teamActor('member', 'learns');
  const [skill] = await withLearnedExamples(member, 'learns', [
    { name: 'support', kind: 'skill', description: '', examples: [] },
  ]);
  expect(skill.examples).toEqual(['Printer jams']);
  expect([result.code, provider.asked]).toEqual([0, []]);
});

test('--confirm asks about close calls only, with just the listing, and its spend is captured', async () => {
  provider.script = () => ({ calls: [['read_skill', { name: 'support' }]] });
  const result = await jeopardy({}, '--confirm', '--strict', '--team', 'confirms');
  expect(provider.asked).toMatchObject([{ prompt: CLOSE_CALL, system: expect.stringContaining('- support: Look up') }]);
  expect(JSON.stringify(provider.asked[0]?.body)).not.toMatch(/help desk|complaints|http_request/);
  expect(result.json().prompts[0]).toMatchObject({ route: 'support', model_route: 'support', risk: 'close_call' });
  expect([result.code, result.json().confirmation.spent_usd]).toEqual([1, 0.01]);
  expect((await getCosts(LOCAL_ACTOR, { team: 'confirms' })).total).toMatchObject({ captures: 1, cost_usd: 0.01 });
});

test('--confirm keeps the offline result and exits 2 if the provider refuses', async () => {
  provider.script = () => ({ status: 401, message: 'Wrong key' });
  const result = await jeopardy({}, '--confirm');
  expect([result.code, result.json().prompts.length]).toEqual([2, 4]);
  expect(result.stderr).toContain('Wrong key');
});

test('runs before a run that asks for it', async () => {
  const result = await cli(routingWorkspace(provider.url, { jeopardy: true }), 'run', 'benchmark.yaml', '--json');
  expect(result.json().status).toBe('complete');
  expect(result.stderr).toMatch(
    /Routing: 4 prompts, 1 at risk; 1 colliding pair[\s\S]*Collide on: look, customer, account/,
  );
});

test('skills add says what a new description takes', async () => {
  const folder = routingWorkspace(provider.url);
  const add = (path: string) => cli(folder, 'skills', 'add', path, '--team', 'adds');
  await add('.');
  writeFileSync(join(folder, 'support/SKILL.md'), skillFile('support', 'Umbrella advice, and the Oslo forecast.'));
  expect((await add('support')).stderr).toContain('support takes 1 prompt from weather');
});
