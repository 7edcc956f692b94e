import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { listCaptures } from '@/services/captures/list-captures';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { lookupVisit } from '@/testing/visits';
import { listFailureGroups } from './list-failure-groups';

useTestDatabase();

const failedVisit = (order: number, day: number) =>
  lookupVisit({ order, day, path: 'order', result: `HTTP 404\n{"error":"No route /order/${order}"}` });

test('failures are grouped by cause, whether their results come in the same batch or a later one', async () => {
  const actor = teamActor();
  const costly = chatRecord({ cost_usd: 3, assertions: [{ type: 'skill_loaded', skill: 'refunds', passed: false }] });
  await storedIds(actor, [...failedVisit(11, 1), ...lookupVisit({ order: 13, day: 2 }), costly]);
  for (const record of failedVisit(12, 3)) await storedIds(actor, [record]);
  await storedIds(actor, failedVisit(12, 3));

  const groups = await listFailureGroups(actor);
  expect(groups).toMatchObject([
    {
      kind: 'tool',
      tool: 'http_request',
      skill: 'orders',
      error: 'HTTP 404 No route …',
      captures: 2,
      wasted_usd: 0.02,
    },
    { kind: 'assertion', assertion: 'skill_loaded', skill: 'refunds', captures: 1, wasted_usd: 3 },
  ]);
  expect([groups[0]?.first_seen, groups[0]?.last_seen]).toEqual([
    '2026-03-01T09:00:01.000Z',
    '2026-03-03T09:00:01.000Z',
  ]);
  expect((await listCaptures(actor, { cause: groups[0]?.id })).items).toMatchObject([
    { failing: true },
    { failing: true },
  ]);
  expect((await listFailureGroups(actor, { sort: 'cost' }))[0]?.kind).toBe('assertion');
  expect(await listFailureGroups(actor, { from: '2026-03-02', to: '2026-03-04' })).toMatchObject([{ captures: 1 }]);
  expect(await listFailureGroups(actor, { traffic: 'real' })).toEqual(groups);
  expect(await listFailureGroups(teamActor(), { cause: groups[0]?.id })).toEqual([]);
});

test('a team that keeps usage only keeps no text of its causes', async () => {
  const actor = teamActor();
  await setKeepContent(LOCAL_ACTOR, actor.team, false);
  for (const record of failedVisit(14, 1)) await storedIds(actor, [record]);
  expect(await listFailureGroups(actor)).toMatchObject([{ kind: 'tool', captures: 1 }]);
  expect(JSON.stringify(await pg()`select * from failure_causes where team = ${actor.team}`)).not.toMatch(
    /order|http|404 /i,
  );
});

test("a failure in an agent's log has the skill that its turn loaded before it, in this batch or an earlier one", async () => {
  const actor = teamActor();
  const logged = (session: string, second: number, call: object) =>
    chatRecord({
      origin: 'claude-code',
      request: { messages: second === 1 ? [{ role: 'user', content: 'Deploy it.' }] : [] },
      session,
      timestamp: `2026-03-01T09:00:0${second}Z`,
      tool_calls: [{ name: 'Bash', arguments: {}, result: 'ok', ...call }],
    });
  const load = { name: 'Skill', arguments: { skill: 'ops:deploy' } };
  const fail = { error: 'Exit code 1' };
  await storedIds(actor, [logged('a', 3, fail), logged('a', 1, fail), logged('a', 2, load), logged('b', 3, fail)]);
  await storedIds(actor, [logged('a', 4, fail)]);
  await storedIds(actor, [logged('a', 5, fail)]);
  expect(await listFailureGroups(actor, { sort: 'count' })).toMatchObject([
    { skill: 'deploy', captures: 3 },
    { skill: null, captures: 2 },
  ]);
  expect((await listCaptures(actor, { active_skill: 'deploy' })).items).toHaveLength(4);
});
