import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { jsonLines } from '@/core/importers/fixtures/read-text';
import { at, claude } from '@/core/importers/fixtures/samples';
import { listCaptures } from '@/services/captures/list-captures';
import { useTestDatabase } from '@/testing/database';
import { importPaths } from '@/testing/imports';
import { runCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';

const database = useTestDatabase();
const cwd = tempFolder();
const cli = (...args) => runCli(args, { cwd, env: { DATABASE_URL: database.url } });
const LONG = `first ${'filler '.repeat(500)}\u001b[2Jlast`;
let id = '';

beforeAll(async () => {
  const log = [
    claude.user('Count the kettles'),
    claude.reply('msg_1', claude.toolUse('a', 'Bash', { command: 'stock kettles' }), 5),
    claude.result('a', `Exit code 127\nstock: command not found\n${LONG}`, true),
    claude.reply('msg_2', claude.toolUse('b', 'Bash', { command: 'wc -l kettles.csv' }), 5, { timestamp: at(4) }),
    { ...claude.result('b', '12 kettles.csv'), timestamp: at(5) },
    claude.reply('msg_3', claude.text('There are 12.'), 5, { timestamp: at(6) }),
  ];
  await importPaths(LOCAL_ACTOR, [tempFolder({ 'log.jsonl': jsonLines(log) })]);
  [{ id }] = (await listCaptures(LOCAL_ACTOR, { failing: true })).items;
});

test('lists failing captures, and shows one with the ends of its long texts', async () => {
  const [list, brief, full] = await Promise.all([
    cli('captures', '--failing', '--json'),
    cli('captures', 'show', id),
    cli('captures', 'show', id, '--full', '--json'),
  ]);
  expect(list.json()).toMatchObject([{ id }]);
  expect(brief.stdout).toMatch(/> Count the kettles\n\nBash .*stock kettles[\s\S]+left out here[\s\S]+\\u001b\[2Jlast/);
  expect(full.json().tool_calls).toMatchObject([{ name: 'Bash', result: expect.stringContaining(LONG) }]);
});

test("shows a turn's tool calls in order, and no other turn's in place of a missing one", async () => {
  const [turn, missing] = await Promise.all(
    ['1', '2'].map((number) => cli('sessions', 'show', 'claude-1', '--turn', number, '--json')),
  );
  expect(turn.json().steps).toMatchObject([
    { capture_id: id, arguments: { command: 'stock kettles' }, error: expect.any(String) },
    { result: '12 kettles.csv', error: null },
  ]);
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining('has no turn 2') });
});

test('writes a test that fails on the capture, but not in a dry run', async () => {
  const file = join(cwd, 'benchmarks/from-traffic.yaml');
  const shown = (await cli('captures', 'add-test', id, '--reply-contains', '12', '--dry-run', '--json')).json();
  expect(shown).toMatchObject({ written: false, failing: [expect.stringContaining('command not found')] });
  expect(existsSync(file)).toBe(false);
  expect((await cli('captures', 'add-test', id, '--reply-contains', '12')).code).toBe(0);
  expect(readFileSync(file, 'utf8')).toBe(shown.added);
});
