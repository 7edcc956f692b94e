import { expect, test } from 'vitest';
import { getCosts } from '@/services/costs/get-costs';
import { useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { meteredCall, openMeter } from './metered-call';
import { openModel } from './open-model';

useTestDatabase();
const ws = useBenchmarkWorkspace();

const HELLO = { system: null, turns: [{ role: 'user', text: 'Hello' }], tools: [] } as const;

async function open(max_cost_usd = null) {
  ws.write({ prompts: [{ text: 'Hello' }] });
  const meter = await openMeter({ max_cost_usd });
  const model = openModel('mock/small', { timeout_seconds: 30, max_retries: 0 });
  return meteredCall(ws.actor, model, { purpose: 'review', team: ws.actor.team, session: 'reviews', meter });
}

test('each call is stored, and none is made at the cap', async () => {
  const ask = await open(0.02);
  await ask(HELLO);
  await ask(HELLO);
  await expect(ask(HELLO)).rejects.toMatchObject({ reason: 'budget' });
  expect((await getCosts(ws.actor, {})).total).toMatchObject({ captures: 2, cost_usd: 0.02 });
});

test('a step is paid for once, whichever caller asks', async () => {
  ws.provider.script = () => `Answer ${ws.provider.asked.length}`;
  const first = await (await open())(HELLO, '10');
  expect(await (await open())(HELLO, '10')).toEqual(first);
  expect(await (await open())(HELLO, '1')).not.toEqual(first);
  expect(ws.provider.asked).toHaveLength(2);
});

test.each([
  ['failed', { status: 500 }],
  ['was masked in storage', `Use sk-ant-api03-${'aB3x'.repeat(12)}.`],
])('a step is asked again if its answer %s', async (_, answer) => {
  const ask = await open();
  ws.provider.script = () => answer;
  await ask(HELLO, 'step');
  ws.provider.script = () => 'Fine.';
  expect((await ask(HELLO, 'step')).reply.parts).toMatchObject([{ text: 'Fine.' }]);
});
