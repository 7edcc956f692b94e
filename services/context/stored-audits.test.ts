import { randomUUID } from 'node:crypto';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { deleteCaptures } from '@/services/erasure/delete-captures';
import { dropContent } from '@/services/erasure/drop-content';
import { expireContent } from '@/services/erasure/expire-content';
import { withTeamLock } from '@/services/erasure/in-batches';
import { setRetention } from '@/services/erasure/retention';
import { removePrice, repriceCaptures, setPrice } from '@/services/prices/change-price';
import { markGone } from '@/services/tasks/workers';
import { agentTraffic } from '@/testing/agent-traffic';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { NOTE, noteFromDay3, withIdle } from './fixtures/audit';
import { getFindings } from './get-findings';
import { makeDueAudits, planAudits } from './update-audits';

useTestDatabase();

const worker = randomUUID();
beforeAll(() =>
  pg()`insert into workers (id, heartbeat_at) values (${worker}, now() + interval '1 hour')`.then(() => {}),
);

const traffic = agentTraffic({ ...withIdle, ...noteFromDay3 });
/** With this budget the team counts as one that has too many captures to read. */
const budget = { captures: 50, tokens: 1e9 };
const read = (actor, reader, query = {}) => getFindings(actor, query, { reader, budget });
const call = (fields = {}) =>
  chatRecord({ id: randomUUID(), timestamp: traffic.at(-1).timestamp, cost_usd: 0, ...fields });
const calls = (count, fields) => Array.from({ length: count }, () => call(fields));
const rows = (team) => pg()`select * from context_audits where team = ${team} order by audited_at`;
const letTimePass = () =>
  pg()`update context_audits set due_at = due_at - interval '1 hour', started_at = started_at - interval '1 hour'`;

async function stored(records = traffic) {
  const actor = teamActor('admin');
  return { actor, ids: await storedIds(actor, records) };
}

test('the worker audits a team unasked once its captures pause, and not again until they change', async () => {
  const { actor } = await stored();
  const work = () => planAudits(LOCAL_ACTOR).then(() => makeDueAudits());
  await work();
  expect(await rows(actor.team)).toMatchObject([{ audit: null }]);
  await pg()`update capture_arrivals set stored_at = stored_at - interval '2 minutes'`;
  await work();
  const made = await rows(actor.team);
  expect(made).toMatchObject([{ audit: expect.stringContaining('calendar'), due_at: null }]);
  await work();
  for (const reader of [actor, LOCAL_ACTOR]) expect((await getFindings(reader)).items).toHaveLength(2);
  expect(await rows(actor.team)).toEqual(made);
});

test('one audit answers for every start, zone and reader, and for each team apart', async () => {
  const [{ actor }, other] = [await stored(), await stored(agentTraffic(withIdle))];
  const whole = await getFindings(actor);
  const before = await rows(actor.team);
  const later = await getFindings(actor, { from: '2026-09-06', tz: 'Asia/Kolkata' }, { reader: 'page' });
  expect(later.items.map(({ kind, calls }) => [kind, calls])).toEqual([
    ['bloat', 12],
    ['unused_tools', 12],
  ]);
  expect(later).toMatchObject({ captures: 12, captures_read: 12, sampled: false, as_of: null });
  expect(await getFindings(actor, { to: '2999-01-01' }, { reader: 'api' })).toEqual(whole);

  const both = { ...actor, roles: { ...actor.roles, ...other.actor.roles } };
  expect((await getFindings(both)).items).toHaveLength(3);
  expect((await getFindings(other.actor)).items).toMatchObject([{ team: other.actor.team }]);
  expect(await rows(actor.team)).toEqual(before);
});

test('past a few captures a page leaves the audit to the worker, and only a little traffic goes unwaited for', async () => {
  const { actor } = await stored([...traffic, ...calls(1000)]);
  const empty = { items: [], unaudited: [actor.team], updating: true };
  expect(await read(actor, 'page')).toMatchObject(empty);
  await makeDueAudits();
  const first = await read(actor, 'page');
  expect(first).toMatchObject({ sampled: true, unaudited: [], updating: false, as_of: null });
  expect(await read(actor, 'command')).toEqual(first);

  const isBehind = async (reader) => (await read(actor, reader)).as_of !== null;
  await storedIds(actor, [call({ origin: 'gateway' })]);
  expect([await isBehind('page'), await isBehind('api'), await isBehind('command')]).toEqual([true, true, true]);
  await makeDueAudits();
  expect(await isBehind('page')).toBe(true);
  await letTimePass();
  await makeDueAudits();
  expect(await isBehind('page')).toBe(false);

  await storedIds(actor, [call()]);
  expect([await isBehind('api'), await isBehind('command'), await isBehind('page')]).toEqual([true, false, false]);

  await storedIds(actor, calls(60));
  expect(await read(actor, 'page')).toMatchObject({ as_of: expect.any(String), updating: true });
  expect(await isBehind('api')).toBe(false);

  await markGone(worker);
  await storedIds(actor, [call({ origin: 'gateway' })]);
  expect(await isBehind('command')).toBe(false);
  await storedIds(actor, [call({ origin: 'gateway' })]);
  await letTimePass();
  await expect.poll(() => isBehind('page'), { timeout: 10_000 }).toBe(false);
});

const OPENING = NOTE.slice(2, 21);

test('a deletion and an expiry leave no text in a stored audit', async () => {
  const { actor, ids } = await stored();
  expect(JSON.stringify(await getFindings(actor))).toContain(OPENING);
  expect(JSON.stringify(await rows(actor.team))).toContain(OPENING);
  await deleteCaptures(actor, { kind: 'capture', target: ids.at(-1), confirm: true });
  expect(await rows(actor.team)).toHaveLength(0);

  await planAudits(LOCAL_ACTOR);
  expect(await rows(actor.team)).toMatchObject([{ due_at: expect.toSatisfy((due) => due < Date.now() + 9 * 60_000) }]);
  expect(await getFindings(actor)).toMatchObject({ captures: ids.length - 1 });
  await setRetention(actor, { team: actor.team, days: 1, confirm: true });
  await expireContent(actor, actor.team);
  expect(await rows(actor.team)).toHaveLength(0);
  expect(await getFindings(actor)).toMatchObject({ captures: 0, items: [] });
});

test('an audit that a deletion overtakes is not saved', async () => {
  const { actor, ids } = await stored();
  let auditing: Promise<unknown> | undefined;
  await pg().begin(async (tx) => {
    // This stops the audit while it reads the prompts.
    await tx`lock table blocks`;
    auditing = getFindings(actor);
    await expect
      .poll(() => pg()`select from pg_locks where relation = 'blocks'::regclass and not granted`)
      .toHaveLength(1);
    await withTeamLock(actor.team, (own) => dropContent(own, actor.team, ids.slice(0, 1)));
  });
  expect(JSON.stringify(await auditing)).toContain(OPENING);
  expect(await rows(actor.team)).toHaveLength(0);
});

test('a new price leaves no old figure on a page', async () => {
  const model = 'priced-anew';
  await setPrice(LOCAL_ACTOR, model, { input: 1, output: 1 });
  onTestFinished(async () => void (await removePrice(LOCAL_ACTOR, model)));
  const { actor } = await stored(traffic.map((record) => ({ ...record, model })));
  const saving = async () => (await getFindings(actor, {}, { reader: 'page' })).items[0].cost_usd;
  const before = await saving();
  await setPrice(LOCAL_ACTOR, model, { input: 0.5, output: 0.5 });
  expect(await saving()).toBeCloseTo(before / 2, 9);
  await setPrice(LOCAL_ACTOR, model, { input: 3, output: 3 });
  await repriceCaptures(LOCAL_ACTOR, { model, confirm: true });
  expect(await rows(actor.team)).toHaveLength(0);
  expect(await saving()).toBeCloseTo(3 * before, 9);
});
