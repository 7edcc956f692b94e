import { expect, test } from 'vitest';
import { sum } from '@/core/arithmetic';
import { agentTraffic } from '@/testing/agent-traffic';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { getSessionContext } from './get-session-context';

useTestDatabase();

const records = agentTraffic({ days: 1, perDay: 1, turns: 3 });
const session = 'openai-chat-0';

test("each call's split adds up to its input, and the history grows", async () => {
  const actor = teamActor();
  const ids = await storedIds(actor, records);
  const { turns } = await getSessionContext(actor, { session });
  expect(turns.map(({ capture }) => capture)).toEqual(ids);
  expect(turns.map(({ context }) => sum(Object.values(context)))).toEqual(
    records.map(({ usage }) => usage?.input_tokens),
  );
  expect(turns[0]?.context).toMatchObject({ history: 0, tool_result: 0 });
  expect(turns[5]?.context.history).toBeGreaterThan(turns[2]?.context.history ?? 0);
  await expect(getSessionContext(teamActor(), { session })).rejects.toMatchObject({ code: 'not_found' });
});

test("a trial's calls are turns of their own", async () => {
  const actor = teamActor();
  await storedIds(actor, [{ session, calls: records }]);
  expect((await getSessionContext(actor, { session })).turns).toHaveLength(6);
});
