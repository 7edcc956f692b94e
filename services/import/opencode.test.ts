import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { expect, it, onTestFinished } from 'vitest';
import { listCaptures } from '@/services/captures/list-captures';
import { getCosts } from '@/services/costs/get-costs';
import { useTestDatabase } from '@/testing/database';
import { importPaths, totals, upload, watch } from '@/testing/imports';
import { details, teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';

useTestDatabase();

const MAIN = 'ses_d2884b659ffe02kH4kaP4S1xve';
/** The scripted model billed 2,000 to 9,000 tokens in and 12 to 19 out. opencode does not log its call for a title. */
const BILLED = { captures: 9, input_tokens: 44_000, output_tokens: 124, reasoning_tokens: 4, cache_read_tokens: 3200 };

/** As while opencode runs: the database is open, and all of its rows are in the write-ahead log. */
function running(name = 'opencode.db', sql = readFileSync('services/import/fixtures/opencode.sql', 'utf8')) {
  const folder = tempFolder({ 'auth.json': '{"anthropic":{"type":"api"}}' });
  const file = join(folder, name);
  const database = new sqlite.Database(file);
  onTestFinished(() => void (database.isOpen && database.close()));
  database.exec(`pragma locking_mode = exclusive; pragma journal_mode = wal; ${sql}`);
  return { folder, file, database };
}

it('counts each call once, forks too, from a database that is in use, and leaves its folder as it was', async () => {
  const { folder, file } = running();
  const state = () => [readdirSync(folder), readFileSync(file, 'hex'), readFileSync(`${file}-wal`, 'hex')];
  const before = state();
  const actor = teamActor();
  const report = await importPaths(actor, [folder]);
  expect(report).toMatchObject({ imported: 9, duplicates: 6, rejected: [] });
  expect(report.passed_over).not.toContain(join(folder, 'auth.json'));
  expect(await totals(actor)).toMatchObject({ ...BILLED, unpriced: 0, estimated: 0 });
  // What opencode itself worked out for these calls.
  expect((await totals(actor)).cost_usd).toBeCloseTo(0.112285, 6);
  expect(state()).toEqual(before);
});

it('gives prompts, tools, skills and errors, with a sub-agent in the session of its parent', async () => {
  const actor = teamActor();
  await importPaths(actor, [running().file]);
  const { items } = await listCaptures(actor, {});
  const calls = await details(items.map(({ id }) => id).reverse());
  expect(calls.map(({ session }) => session === MAIN)).toEqual([...Array(7).fill(true), false, false]);
  expect(calls).toMatchObject([
    { origin: 'opencode', project: 'shop', preview: '"Who works when?"', tool_calls: [{ name: 'skill', error: null }] },
    { failing: true, tool_calls: [{ name: 'bash', error: 'Exit code 2', duration_ms: 167 }] },
    { failing: false, tool_calls: [{ name: 'my_files_echo', result: 'Echo: hi' }] },
    { tool_calls: [{ name: 'task' }] },
    { text: 'Forty.' },
    { text: 'The rota is drawn up.' },
    { model: 'gpt-5.1', output_tokens: 18 },
    { text: 'Forked.' },
    { status: 400, input_tokens: null, failure: { message: 'HTTP 400: No way' } },
  ]);
  expect((await getCosts(actor, { skill: 'rota' })).total.captures).toBeGreaterThanOrEqual(7);
});

it('takes the database as an upload, and an export of a session as the same calls', async () => {
  const { file, database } = running();
  const parsed = ({ data }) => JSON.parse(data);
  const messages = database.all('select * from message where session_id = ?', MAIN).map((message) => ({
    info: { ...parsed(message), id: message.id, sessionID: MAIN },
    parts: database.all('select data from part where message_id = ?', message.id).map(parsed),
  }));
  database.close();
  const actor = teamActor();
  const exported = JSON.stringify({ info: { id: MAIN, time: { created: 1 } }, messages }, null, 2);
  expect((await upload(actor, exported)).report).toMatchObject({ imported: 6, rejected: [] });
  expect((await upload(actor, readFileSync(file))).report).toMatchObject({ imported: 3, rejected: [] });
  expect(await totals(actor)).toMatchObject(BILLED);
});

it('follows a database of which only the write-ahead log grows', async () => {
  const { folder, database } = running();
  const actor = teamActor();
  watch(actor, [folder]);
  await expect.poll(() => totals(actor), { timeout: 20_000 }).toMatchObject(BILLED);
  // Before opencode gave a total, reasoning was counted within the output.
  const tokens = { input: 1000, output: 50, reasoning: 20 };
  const reply = { role: 'assistant', modelID: 'gpt-5.1', time: { created: 1798911600000 }, tokens };
  database.run("insert into message values ('msg_new', ?, 1798911600000, 1798911600000, ?)", [
    MAIN,
    JSON.stringify(reply),
  ]);
  await expect.poll(() => totals(actor), { timeout: 20_000 }).toMatchObject({ captures: 10, output_tokens: 174 });
});

it('passes over another database in a folder, and names the fault of one that is asked for', async () => {
  const { folder, file, database } = running('state.sqlite', 'create table threads (id text)');
  database.close();
  expect(await importPaths(teamActor(), [folder])).toMatchObject({
    rejected: [],
    passed_over: expect.arrayContaining([file]),
  });
  expect((await importPaths(teamActor(), [file])).rejected[0]?.reason).toContain('not opencode’s');
  const cut = readFileSync(file).subarray(0, 200);
  expect((await upload(teamActor(), cut)).fault?.message).toContain('malformed');
});
