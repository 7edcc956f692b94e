import { beforeAll, expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { assistant, chatRecord, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { storedIds } from '@/testing/stored-captures';

const database = useTestDatabase();
const cli = (...args: string[]) => runCli(['sessions', ...args], { env: { DATABASE_URL: database.url } });

const MESSAGE = `Count \u001b[31mthe kettles.\n${'All of them. '.repeat(50)}`;

beforeAll(async () => {
  const history = [user(MESSAGE), assistant('Hi'), user('[Request interrupted by user]'), user('Stop')];
  const long = Array.from({ length: 501 }, (_, n) => [user(`Q${n}`), assistant(`A${n}`)]).flat();
  await storedIds(LOCAL_ACTOR, [
    chatRecord({ session: 'till-one', timestamp: '2026-01-01T10:00:00Z', history: history.slice(0, 1), cost_usd: 2 }),
    chatRecord({ session: 'till-one', timestamp: '2026-01-01T11:00:00Z', history, cost_usd: 1 }),
    { session: 'till-long', timestamp: '2026-01-02T10:00:00Z', messages: long },
  ]);
});

test('it shows every turn with its whole message, by the start of an id', async () => {
  const [json, text, long, shared, missing] = await Promise.all([
    cli('show', 'till-o', '--json'),
    cli('show', 'till-one'),
    cli('show', 'till-l', '--json'),
    cli('show', 'till'),
    cli('show', 'none'),
  ]);
  expect(json.json().turns).toMatchObject([
    { text: MESSAGE, skills: [], signals: ['interrupted'], cost_usd: 2 },
    { text: 'Stop', signals: [], cost_usd: 1 },
  ]);
  expect(text.stdout).toMatch(
    /> Count \\u001b\[31mthe kettles\.\n> All[\s\S]+Interrupted: [\s\S]+Idle for 1 h 0 min\nTurn 2/,
  );
  expect(long.json().turns.at(-1)).toMatchObject({ number: 501, text: 'Q500', reply: 'A500' });
  expect(shared).toMatchObject({ code: 2, stderr: expect.stringContaining('till-long, till-one') });
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining('There is no session "none"') });
});

test('it lists and counts, after reading what an earlier version stored', async () => {
  await pg()`update captures set events = null where session = 'till-one'`;
  await pg()`insert into stale_sessions (team, session, reread) values ('default', 'till-one', true)`;
  expect((await cli('stats', '--json')).json()).toMatchObject({
    sessions: 2,
    turns: 503,
    signals: { corrected: 0, interrupted: 1, declined: 0, stuck: 0, compacted: 0, cache_expired: 0 },
  });
  const [text, json] = await Promise.all([cli('list', '--signal', 'interrupted'), cli('--limit', '1', '--json')]);
  expect(text.stdout).toMatch(/^Session .*\ntill-one .* \$3\.00 +1 interrupted\n$/);
  expect(json.json()).toMatchObject([{ session: 'till-long' }]);
  expect(json.stderr).toContain('--cursor 1');
});
