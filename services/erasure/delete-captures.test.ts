import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Actor } from '@/core/access/actor';
import { pg } from '@/db/client';
import { raise } from '@/services/alerts/raise-alerts';
import { listAudit } from '@/services/audit/list-audit';
import { annotateCapture } from '@/services/captures/annotations';
import { getCapture } from '@/services/captures/get-capture';
import { listCaptures } from '@/services/captures/list-captures';
import { removeCaptures } from '@/services/captures/store/remove-captures';
import { storeCaptures } from '@/services/captures/store-captures';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { getRun } from '@/services/runs/get-run';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { importPaths, totals } from '@/testing/imports';
import { markedConversation, markedTrial, newMarker, SHARED_PROMPT } from '@/testing/marked-traffic';
import { details, storedIds, teamActor } from '@/testing/stored-captures';
import { tablesHolding } from '@/testing/table-contents';
import { tempFolder } from '@/testing/temp-folder';
import { deleteCaptures } from './delete-captures';
import { expireContent } from './expire-content';
import { withTeamLock } from './in-batches';
import { checkBlocks, freeUnusedBlocks } from './sweep-blocks';

useTestDatabase();

const remove = (actor: Actor, kind: string, target: string | undefined, more = {}) =>
  deleteCaptures(actor, { kind, target, confirm: true, ...more });

test("a user's captures go from every table, and those that shared a block or a failure group stay whole", async () => {
  const admin = teamActor('admin');
  const [marker, label] = [newMarker(), newMarker()];
  const own = await storedIds(admin, markedConversation(marker, { user: label }));
  await storedIds(admin, [
    markedTrial(marker, 'mixed', false, { user: label }),
    markedTrial(marker, marker, true, { user: label }),
  ]);
  const others = await storedIds(admin, [
    ...markedConversation('somebody', { user: 'bo' }),
    markedTrial('bo', 'mixed', true),
  ]);
  await annotateCapture(admin, own[0] ?? '', { note: `Call ${marker}` });
  await raise([
    { team: admin.team, kind: 'bloat', subject: 's', title: 'Bloat', text: `It begins: ${marker}`, path: '/' },
  ]);
  const before = await details(others);
  expect(await getRun(admin, 'mixed')).toMatchObject({ trials: 2, assertions_failed: 1 });
  const planted = [
    'alerts',
    'annotations',
    'blocks',
    'capture_contents',
    'failure_causes',
    'runs',
    'skill_loads',
    'trials',
  ];
  expect(await tablesHolding(marker)).toEqual(planted);

  const counted = { captures: 5, sessions: 3, repeating: 0, teams: [admin.team] };
  expect(await deleteCaptures(admin, { kind: 'user', target: label })).toMatchObject({ ...counted, deleted: false });
  expect((await totals(admin)).captures).toBe(9);
  expect(await remove(admin, 'user', label)).toMatchObject({ ...counted, deleted: true });

  expect(await tablesHolding(marker)).toEqual([]);
  expect(await tablesHolding(label)).toEqual(['audit_entries']);
  expect(await details(others)).toEqual(before);
  expect(await totals(admin)).toMatchObject({ captures: 4, input_tokens: 400 });
  expect(await getRun(admin, 'mixed')).toMatchObject({ trials: 1, assertions_failed: 0 });
  expect((await listAudit(admin, {})).items[0]).toMatchObject({ action: 'user.delete', detail: { captures: 5 } });
});

test('a failure group that outlives a capture takes its example from another', async () => {
  const admin = teamActor('admin');
  const failing = (name: string) => chatRecord({ tool_calls: [{ name: 'find', error: `No order "${name}"` }] });
  const marker = newMarker();
  const [first] = await storedIds(admin, [failing(marker), failing('other')]);
  await remove(admin, 'capture', first);
  expect(await listFailureGroups(admin)).toMatchObject([{ captures: 1, example: expect.stringContaining('other') }]);
  expect(await tablesHolding(marker)).toEqual([]);
});

test('deleting a call takes its tool result out of the requests after it, and leaves unrelated calls', async () => {
  const admin = teamActor('admin');
  const marker = newMarker();
  const steps = [
    user('Hi'),
    assistant('Yes?'),
    user('Look'),
    callsTool('call_123456', 'find'),
    toolResult('call_123456', marker),
  ];
  const at = (second: number) => ({ session: 's', timestamp: `2026-03-01T10:00:0${second}Z` });
  const ids = await storedIds(admin, [
    chatRecord({ ...at(1), history: steps.slice(0, 1), reply: steps[1] }),
    chatRecord({ ...at(2), history: steps.slice(0, 3), reply: steps[3] }),
    chatRecord({ ...at(3), history: steps, reply: assistant('Found') }),
    chatRecord({ ...at(4), history: [user('Write a title')] }),
    chatRecord({ ...at(5), history: [...steps, assistant('Found'), user('Thanks')] }),
  ]);
  expect(await remove(admin, 'capture', ids[1])).toMatchObject({ captures: 1, repeating: 2 });
  expect(await tablesHolding(marker)).toEqual([]);
  const left = await details(ids.toSpliced(1, 1));
  expect(left.map(({ record }) => record !== null)).toEqual([true, false, true, false]);
  expect((await totals(admin)).captures).toBe(4);
});

test('deleting the request that brought a failed result takes the error out of the call that asked', async () => {
  const admin = teamActor('admin');
  const marker = newMarker();
  const steps = [user('Look'), callsTool('call_123456', 'find'), toolResult('call_123456', `Error: no ${marker}`)];
  const [asking = '', answer] = await storedIds(admin, [
    chatRecord({ history: steps.slice(0, 1), reply: steps[1] }),
    chatRecord({ history: steps }),
  ]);
  await remove(admin, 'capture', answer);
  expect(await tablesHolding(marker)).toEqual([]);
  expect(await getCapture(admin, asking)).toMatchObject({
    failing: true,
    tool_calls: [{ name: 'find', result: null }],
  });
});

test('what was deleted is not stored again, with or without a time, but later calls and other teams are', async () => {
  const [admin, neighbour] = [teamActor('admin'), teamActor('admin')];
  const records = [...markedConversation('x', { session: 's' }), chatRecord({ session: 's' })];
  await storedIds(admin, records.slice(1));
  await storedIds(neighbour, records);
  await remove(admin, 'session', 's');
  const later = chatRecord({ session: 's', timestamp: new Date(Date.now() + 1000).toISOString() });
  const outcomes = await storeCaptures(admin, [...records, later]);
  expect(outcomes.map(({ status }) => status)).toEqual([...Array(4).fill('duplicate'), 'stored']);
  expect((await totals(neighbour)).captures).toBe(4);
});

test('a log that grows does not bring its deleted session back', async () => {
  const admin = teamActor('admin');
  const marker = newMarker();
  const exchange = (n: number) =>
    [
      { type: 'user', uuid: `u${n}`, message: { role: 'user', content: `Ask ${marker}` } },
      {
        type: 'assistant',
        uuid: `a${n}`,
        message: {
          id: `msg_${n}`,
          role: 'assistant',
          model: 'claude-haiku-4-5',
          content: [{ type: 'text', text: marker }],
          usage: { input_tokens: 9, output_tokens: n },
        },
      },
    ]
      .map((entry) => `${JSON.stringify({ ...entry, sessionId: 'logged', timestamp: `2026-03-01T10:00:0${n}Z` })}\n`)
      .join('');
  const file = join(tempFolder({ 'log.jsonl': exchange(1) }), 'log.jsonl');
  expect(await importPaths(admin, [file])).toMatchObject({ imported: 1 });
  await remove(admin, 'session', 'logged');
  appendFileSync(file, exchange(2));
  expect(await importPaths(admin, [file])).toMatchObject({ imported: 0, duplicates: 2 });
  expect(await tablesHolding(marker)).toEqual([]);
});

test('a block that a writer takes up between the verdict of a sweep and its end stays', async () => {
  const admin = teamActor('admin');
  const using = (id: string) => chatRecord({ id, history: [SHARED_PROMPT, user(id)] });
  const ids = await storedIds(admin, [using('a'), using('b')]);
  await withTeamLock(admin.team, (tx) => removeCaptures(tx, ids));
  const checked = await checkBlocks(admin.team);
  expect(checked).toMatchObject([{ used: false }]);
  const [c = '', d = ''] = await storedIds(admin, [using('c'), using('d')]);
  await withTeamLock(admin.team, (tx) => removeCaptures(tx, [d]));
  await freeUnusedBlocks(admin.team, checked);
  expect((await getCapture(admin, c)).record).toMatchObject({ request: { messages: [SHARED_PROMPT, user('c')] } });

  // As if the deleting process had been killed before its sweep.
  await withTeamLock(admin.team, (tx) => removeCaptures(tx, [c]));
  await expireContent(admin, admin.team);
  expect(await pg()`select from blocks where team = ${admin.team}`).toHaveLength(0);
});

test('a deletion of several batches beside a writer leaves exact totals', async () => {
  const admin = teamActor('admin');
  const many = (name: string, count: number, from = 0) =>
    Array.from({ length: count }, (_, n) =>
      chatRecord({ user: name, timestamp: '2026-03-01T10:00:00Z', history: [SHARED_PROMPT, user(`${from + n}`)] }),
    );
  await storedIds(admin, many('gone', 1100));
  const writing = [0, 1, 2, 3].map((round) =>
    storedIds(admin, [...many('gone', 5, 2000 + 5 * round), ...many('kept', 5, 5 * round)]),
  );
  await Promise.all([remove(admin, 'user', 'gone'), ...writing]);
  const { items } = await listCaptures(admin, { limit: 500 });
  expect((await details(items.map(({ id }) => id))).map(({ user, record }) => [user, record !== null])).toEqual(
    Array(20).fill(['kept', true]),
  );
  expect((await totals(admin)).captures).toBe(20);
});

test("only the team's admins may, and a target that matches nothing is an error", async () => {
  const admin = teamActor('admin');
  const [id] = await storedIds(admin, [chatRecord({ session: 'private' })]);
  await expect(remove(teamActor('member', admin.team), 'capture', id)).rejects.toMatchObject({ code: 'forbidden' });
  await expect(remove(teamActor('member', admin.team), 'session', 'private')).rejects.toMatchObject({
    code: 'forbidden',
  });
  await expect(remove(teamActor('admin'), 'capture', id)).rejects.toMatchObject({ code: 'not_found' });
  await expect(remove(teamActor('admin'), 'session', 'private')).rejects.toMatchObject({ code: 'not_found' });
  await expect(remove(admin, 'capture', 'no id')).rejects.toMatchObject({ code: 'not_found' });
  await expect(remove(admin, 'user', '')).rejects.toMatchObject({ code: 'invalid' });
  expect((await totals(admin)).captures).toBe(1);
});
