import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { jsonLines } from '@/core/importers/fixtures/read-text';
import { captureLine, claude, codex, gemini } from '@/core/importers/fixtures/samples';
import { listCaptures } from '@/services/captures/list-captures';
import { useTestDatabase } from '@/testing/database';
import { totals } from '@/testing/imports';
import { runCli, startCli } from '@/testing/run-cli';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';

const database = useTestDatabase();
const lines = (count) => jsonLines(Array.from({ length: count }, (_, id) => captureLine(id)));
const inFolder = (files = {}) => ({ cwd: tempFolder(files), env: { DATABASE_URL: database.url } });
const SLOW = { timeout: 60_000 };

describe('skillgauge import', SLOW, () => {
  it('labels what it imports, and exits 1 if a line was rejected', async () => {
    const actor = teamActor();
    const options = inFolder({ 'a.jsonl': `${lines(2)}{"request": \x1b[2J\n` });
    const result = await runCli(['import', 'a.jsonl', '--team', actor.team, '--project', 'shop'], options);
    expect(result.code).toBe(1);
    expect(result.stdout).toMatch(/^a\.jsonl:3: Not valid JSON.*\nImported 2 captures; 0 duplicates; 1 rejected\.\n$/);
    expect(result.stdout).not.toContain('\x1b');
    expect((await listCaptures(actor, {})).items).toMatchObject([{ project: 'shop' }, { project: 'shop' }]);
  });

  it('reads gzip from standard input', async () => {
    const result = await runCli(['import', '-', '--json'], { ...inFolder(), input: gzipSync(lines(3)) });
    expect([result.code, result.json()]).toMatchObject([0, { imported: 3, duplicates: 0, rejected: [] }]);
  });

  it("finds each client's logs on this machine, and nothing else in their folders", async () => {
    const reply = (id) => jsonLines([claude.user('Hi'), claude.reply(id, claude.text('Hello'), 5)]);
    const rollout = (id) =>
      jsonLines([codex.meta(id), codex.turn(id), codex.says('assistant', id), codex.counts([90, 5], [90, 5])]);
    const HOME = tempFolder({
      '.claude/projects/-shop/one.jsonl': reply('msg_1'),
      '.claude/projects/-shop/one/subagents/agent-a.jsonl': reply('msg_2'),
      '.claude/projects/-shop/one/subagents/journal.jsonl': '{"type":"started"}\n',
      '.claude/projects/-shop/one/tool-results/a.jsonl': lines(1),
      '.claude/history.jsonl': '{"display":"Hi"}\n',
      'moved/sessions/2027/01/02/rollout-a.jsonl': rollout('a'),
      'moved/archived_sessions/rollout-b.jsonl': rollout('b'),
      '.gemini/tmp/shop/chats/session-a.jsonl': jsonLines([gemini.header, gemini.user('u', 'Hi'), gemini.reply('r')]),
      '.local/share/opencode/worktree/shop/data.jsonl': lines(1),
    });
    const env = { DATABASE_URL: database.url, HOME, CODEX_HOME: join(HOME, 'moved') };
    const result = await runCli(['import', '--agent-logs', '--team', teamActor().team, '--json'], { env });
    expect([result.code, result.json()]).toMatchObject([0, { imported: 5, rejected: [], passed_over: [] }]);
    expect(result.stderr).toMatch(/Claude Code .*: 2 files.*\n +Codex .*moved: 2 files.*\n +Gemini CLI .*: 1 file,/);
  });

  it.each([
    [['missing.jsonl'], 'No such file or folder: missing.jsonl'],
    [[], 'Give either files and folders, or --agent-logs'],
    [['.', '--agent-logs'], 'Give either files and folders, or --agent-logs'],
    [['.', '--server', 'http://127.0.0.1:1'], 'SKILLGAUGE_KEY'],
  ])('exits 2 for %j', async (args, message) => {
    expect(await runCli(['import', ...args], inFolder())).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });

  it('gives exact totals when it is killed and run again', async () => {
    const actor = teamActor();
    const args = ['import', 'a.jsonl', '--team', actor.team, '--json'];
    const options = inFolder({ 'a.jsonl': lines(8000) });
    const first = startCli(args, options);
    await expect.poll(async () => (await totals(actor)).captures, { ...SLOW, interval: 5 }).toBeGreaterThan(0);
    await first.stop('SIGKILL');
    const { imported, duplicates } = (await runCli(args, options)).json();
    expect(imported + duplicates).toBe(8000);
    expect(await totals(actor)).toMatchObject({ captures: 8000, input_tokens: 800_000, output_tokens: 80_000 });
  });

  it('follows a growing file until Ctrl-C, and then reports each bad line once', async () => {
    const actor = teamActor();
    const text = `oops\n${lines(2)}`;
    const options = inFolder({ 'a.jsonl': text.slice(0, -30) });
    const watch = startCli(['import', '.', '--watch', '--json', '--team', actor.team], options);
    await watch.waitFor(/Watching/);
    appendFileSync(join(options.cwd, 'a.jsonl'), text.slice(-30));
    await expect.poll(() => totals(actor), SLOW).toMatchObject({ captures: 2 });
    const result = await watch.stop();
    expect([result.code, result.json()]).toMatchObject([
      1,
      { imported: 2, rejected: [{ line: 1 }], rejected_count: 1 },
    ]);
  });
});
