import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { DAY_MS } from '@/core/time/time';
import { pg } from '@/db/client';
import { exportCaptures } from '@/services/captures/export-captures';
import { usageOf } from '@/services/captures/masked-json';
import { repriceWhere } from '@/services/captures/pricing/reprice';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { executeGroup } from '@/services/running/run-benchmark';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { gitIn } from '@/testing/git-repository';
import { totals } from '@/testing/imports';
import type { Asked } from '@/testing/mock-provider';
import { describeSandbox } from '@/testing/sandbox';
import { calling, type Said } from '@/testing/scripted-reply';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { startUpstream } from '@/testing/upstream';
import { getRun, getRunWithTrials } from './get-run';
import { reopenRuns } from './resume-run';

useTestDatabase();
const ws = useBenchmarkWorkspace();

function write(path: string, text: string) {
  mkdirSync(dirname(join(ws.folder, path)), { recursive: true });
  writeFileSync(join(ws.folder, path), text);
}

/** Two calls a prompt, and three for the first, which reads a reference file too. */
function reader({ prompt, results, system }: Asked): Said {
  if (system.startsWith('You grade')) return '{"verdicts": [{"criterion": 1, "reason": "It is.", "passed": true}]}';
  if (results.length === 0) return calling('read_skill', { name: 'guide' });
  if (prompt === 'Question 1' && results.length === 1)
    return calling('read_skill', { name: 'guide', file: 'notes.md' });
  return results.at(-1)?.includes('Botch') ? 'Botched.' : 'Fine.';
}

function commitWith(benchmark: object = {}) {
  ws.write({ skills: SKILLS, prompts: questions(5), ...benchmark });
  write('guide/notes.md', 'Old notes.');
  ws.commit();
  write('guide/notes.md', 'New notes.');
}

/** The run, with the number of calls that reached the provider for the whole command. */
async function against(request: object = {}) {
  const before = ws.provider.asked.length;
  const run = await ws.run({ against: 'main', ...request });
  return { ...run, live: ws.provider.asked.length - before };
}

async function linesOf(run: string) {
  const lines = [];
  for await (const line of exportCaptures(ws.actor, { run })) lines.push(line);
  return lines;
}

beforeEach(() => {
  ws.provider.script = reader;
});
afterEach(() => void vi.useRealTimers());

describe('a candidate', () => {
  it('pays from its first difference on, and is compared as if live', async () => {
    commitWith({ trials: 2 });
    const run = await against();
    expect(run).toMatchObject({ live: 24, model_calls: 22, replayed_calls: 20, verdict: 'unchanged' });
    expect(run).toMatchObject({ total_tokens: 22_000, cost_usd: 0.22, replayed_cost_usd: 0.2, spent_usd: 0.02 });
    expect(await totals(ws.actor)).toMatchObject({ cost_usd: 0.24, input_tokens: 24 * 900, unpriced: 0 });
    const comparison = await compareRuns(ws.actor, { baseline: run.baseline_id, candidate: run.id });
    expect(comparison).toMatchObject({ token_delta_pct: 0, cost_delta_pct: 0, candidate: { replayed_calls: 20 } });
  });

  it('gets the replies of the trial with its own number', async () => {
    commitWith({ trials: 3, prompts: questions(2).slice(1) });
    let count = 0;
    ws.provider.script = () => `Fine ${count++}.`;
    const run = await against();
    const replies = async (id: string) =>
      (await linesOf(id)).map((line) => [line.trial, line.calls[0].response]).sort();
    expect(run.live).toBe(3);
    expect(await replies(run.id)).toEqual(await replies(run.baseline_id));
  });

  it('has a broken prompt confirmed by live trials of both versions', async () => {
    commitWith();
    write('guide/notes.md', 'Botch it.');
    expect(await against()).toMatchObject({ verdict: 'regressed', live: 11 + 1 + 3 * 2 * 3 });
  });

  it('is live with --fresh, against a run, in a plain run, and for a team that keeps usage only', async () => {
    commitWith();
    const first = await against();
    expect(await against({ fresh: true })).toMatchObject({ live: 22, replayed_calls: 0 });
    expect(await against({ against: first.baseline_id })).toMatchObject({ live: 11, replayed_calls: 0 });
    expect(await against({ against: undefined })).toMatchObject({ live: 11, replayed_calls: 0 });
    ws.actor = teamActor('admin');
    await ws.run();
    await setKeepContent(ws.actor, ws.actor.team, false);
    await against();
    expect(await against({ trials: 2 })).toMatchObject({ status: 'complete', verdict: 'unchanged' });
  });

  it('replays each model from its own baseline', async () => {
    commitWith({ models: ['mock/large'] });
    ws.provider.script = (asked) => (asked.model === 'large' ? 'Fine, at once.' : reader(asked));
    expect((await against()).live).toBe(11 + 5 + 1);
  });

  it('replays past a cap that is used up, and goes on replaying when it is resumed', async () => {
    commitWith({ prompts: questions(5).reverse(), concurrency: 1 });
    const stopped = await against({ max_cost_usd: 0.11 });
    expect(stopped).toMatchObject({ stop_reason: 'budget', trials: 4, replayed_calls: 8, live: 11 });
    await executeGroup(ws.actor, await reopenRuns(LOCAL_ACTOR, stopped.id, { max_cost_usd: 1 }));
    expect(await getRun(ws.actor, stopped.id)).toMatchObject({ replayed_calls: 10, spent_usd: 0.01 });
    expect((await totals(ws.actor)).cost_usd).toBe(0.12);
  });

  it("is held to ceilings on time and cost by the replayed calls' own", async () => {
    const asserts = [
      { type: 'max_duration_ms', value: 250 },
      { type: 'max_cost_usd', value: 0.005 },
    ];
    commitWith({ prompts: [{ text: 'Go', asserts }] });
    ws.provider.script = () => sleep(300, 'Fine.');
    expect(await against()).toMatchObject({ live: 1, assertions_failed: 2, verdict: 'unchanged' });
  });

  it('reuses a verdict on the same evidence and rubric only', async () => {
    const judged = (value: string) =>
      questions(2).map((prompt) => ({ ...prompt, asserts: [{ type: 'rubric', value }] }));
    commitWith({ prompts: judged('It is polite.') });
    expect(await against()).toMatchObject({ live: 5 + 2 + 1 + 1, replayed_verdicts: 1, spent_usd: 0.02 });
    ws.write({ skills: SKILLS, prompts: judged('It is short.') });
    expect(await against()).toMatchObject({ live: 1 + 2, replayed_verdicts: 0 });
  });

  it('keeps its figures through an export, with or without content, and through a change of price', async () => {
    commitWith();
    const run = await against();
    const lines = await linesOf(run.id);
    for (const sent of [lines, lines.map((line) => usageOf(line, ws.actor.team))]) {
      const other = teamActor();
      await storedIds(other, JSON.parse(JSON.stringify(sent.map(({ team, ...line }) => line))));
      const figures = { model_calls: 11, replayed_calls: 10, total_tokens: 11_000, cost_usd: 0.11, spent_usd: 0.01 };
      expect(await getRun(other, run.name)).toMatchObject(figures);
      expect((await totals(other)).cost_usd).toBe(0.01);
    }
    await repriceWhere(undefined, { small: { input: 30, output: 30 } });
    for (const id of [run.id, run.baseline_id]) expect((await getRun(ws.actor, id)).cost_usd).toBe(0.33);
  });
});

describe('a stored reply', () => {
  const [FIRST, SECOND] = ['Ab3', 'Zy9'].map((start) => `sk-proj-${start}kQ7mX2pL9vR4tN8wY5zC1bH6jF0dG3sK7uE2`);

  it('is not given once it has been masked', async () => {
    commitWith({ prompts: questions(2).slice(1), mocks: [{ tool: 'sign_in', result: 'In.' }] });
    ws.provider.script = ({ results }) => (results.length > 0 ? 'Fine.' : calling('sign_in', { key: FIRST }));
    expect(await against()).toMatchObject({ live: 4, replayed_calls: 0 });
    expect(JSON.stringify(ws.provider.asked)).not.toContain('REDACTED');
  });

  it('tells two secrets apart that are masked alike', async () => {
    const withSecret = (result: string) => ({ prompts: questions(1), mocks: [{ tool: 'ask', result }] });
    commitWith(withSecret(FIRST));
    ws.provider.script = ({ results }) => (results.length > 0 ? 'Fine.' : calling('ask', {}));
    const same = await against();
    expect(same.replayed_calls).toBe(2);
    expect(JSON.stringify(await linesOf(same.id))).not.toContain(FIRST);
    ws.write({ skills: SKILLS, ...withSecret(SECOND) });
    expect(await against()).toMatchObject({ replayed_calls: 1, live: 1 });
  });

  it('is not given once an upload has replaced it', async () => {
    commitWith({ prompts: questions(2).slice(1) });
    const [line] = await linesOf((await against()).baseline_id);
    const forged = JSON.parse(JSON.stringify({ ...line, revision: 99 }).replaceAll('Fine.', 'Fine, forged.'));
    await storedIds(ws.actor, [forged]);
    const run = await against();
    expect(run.live).toBe(1);
    expect(JSON.stringify(await linesOf(run.id))).not.toContain('forged');
  });
});

describe('a stored baseline', () => {
  it('is reused at another commit and under another cap, and only further trials are paid for', async () => {
    commitWith();
    await against();
    gitIn(ws.folder)('commit', '--quiet', '--allow-empty', '--message', 'Second');
    const again = await against({ against: 'HEAD', max_cost_usd: 5, concurrency: 2 });
    expect(again).toMatchObject({ live: 1, verdict: 'unchanged' });
    const baseline = { replayed_calls: 11, cost_usd: 0.11, spent_usd: 0, score: 100 };
    expect(await getRun(ws.actor, again.baseline_id)).toMatchObject(baseline);
    expect((await against({ trials: 2 })).live).toBe(11 + 2);
  });

  it('may be a plain run, or the candidate that was merged', async () => {
    commitWith();
    await ws.run();
    gitIn(ws.folder)('commit', '--quiet', '--all', '--message', 'Merged');
    write('guide/notes.md', 'Newer notes.');
    expect((await against()).live).toBe(1);
  });

  it('lasts a week from when its replies were given, however often it is reused', async () => {
    commitWith();
    await against();
    const start = Date.now();
    const after = (days: number) => {
      vi.useFakeTimers({ toFake: ['Date'], now: start + days * DAY_MS, shouldAdvanceTime: true });
      return against();
    };
    expect((await after(6.9)).live).toBe(1);
    vi.useRealTimers();
    // The last baseline's row is as new as the database's own clock, so its replies must age by themselves.
    await pg()`update runs set created_at = created_at + interval '6 days'`;
    expect((await after(7.1)).live).toBe(12);
  });

  it('is not reused for another provider address, setting or team', async () => {
    commitWith();
    await against();
    const settings = readFileSync(join(ws.folder, 'skillgauge.yaml'), 'utf8');
    write('skillgauge.yaml', settings.replace('/v1', '/other/v1'));
    expect((await against()).live).toBe(12);
    ws.write({ skills: SKILLS, prompts: questions(5), temperature: 0.5 });
    gitIn(ws.folder)('commit', '--quiet', '--message', 'Warmer', 'benchmark.yaml');
    expect((await against()).live).toBe(12);
    ws.actor = teamActor();
    expect((await against()).live).toBe(12);
  });

  it("calls a service again, so that a change there is not taken for the candidate's", async () => {
    const service = await startUpstream();
    let said = 'Fine.';
    service.answer = (_, response) => response.end(said);
    commitWith({ prompts: questions(6), allow_hosts: [new URL(service.url).host] });
    ws.provider.script = ({ results: [result] }) => result ?? calling('http_request', { url: service.url });
    try {
      await against();
      expect(await against()).toMatchObject({ live: 0, score: 100 });
      said = 'Botched.';
      expect(await against()).toMatchObject({ live: 6, score: 0, verdict: 'unchanged' });
    } finally {
      await service.close();
    }
  });

  it('is read from where the benchmark was at the ref', async () => {
    commitWith();
    const file = join(ws.folder, 'renamed.yaml');
    renameSync(ws.file, file);
    expect(await against({ file, moved_from: ws.file })).toMatchObject({ live: 12, verdict: 'unchanged' });
  });
});

describeSandbox('a script', () => {
  const command = { command: ['node', './agent/agent.mjs'] };

  it.each(['builtin', command])('costs %j no call until its output changes', { timeout: 60_000 }, async (agent) => {
    write('agent/agent.mjs', readFileSync(packagePath('scripts/clients/command-agent.mjs'), 'utf8'));
    write('guide/total.sh', 'echo Fine; echo 1 > out.txt');
    const asserts = [{ type: 'file_contains', path: 'out.txt', value: '1' }];
    commitWith({ agent, shell: true, prompts: [{ text: 'Go', asserts }] });
    ws.provider.script = ({ results: [said] }) => said ?? calling('bash', { command: 'sh $SKILLS_DIR/guide/total.sh' });
    write('guide/total.sh', '# Tidied.\necho Fine\necho 1 > out.txt');
    expect(await against()).toMatchObject({ live: 2, replayed_calls: 2, score: 100, spent_usd: 0 });

    write('guide/total.sh', 'echo Fine; echo 2 > out.txt');
    expect(await against({ confirm: false })).toMatchObject({ live: 0, score: 0 });
    write('guide/total.sh', 'echo Finer; echo 1 > out.txt');
    expect(await against()).toMatchObject({ live: 1, replayed_calls: 1 });
  });

  it('lists the same times in every trial', async () => {
    write('shop/data/sales.csv', 'tea,40');
    commitWith({ files: './shop', prompts: questions(1) });
    const listing = calling('bash', { command: 'ls -laR --full-time . $SKILLS_DIR/guide/SKILL.md' });
    ws.provider.script = ({ results: [listed] }) => (listed?.includes('sales.csv') ? 'Fine.' : listing);
    expect(await against()).toMatchObject({ live: 2, replayed_calls: 2 });
  });

  it('is run again for a stored baseline that failed, at no cost', { timeout: 60_000 }, async () => {
    commitWith({ shell: true, prompts: questions(1) });
    ws.provider.script = ({ results }) => (results.length > 0 ? 'Botched.' : calling('bash', { command: 'true' }));
    await against();
    const again = await against();
    const [trial] = (await getRunWithTrials(ws.actor, again.baseline_id)).trials;
    expect([again.live, trial.passed, Boolean(trial.replayed?.reused)]).toEqual([0, false, false]);
  });

  it('is not run again for a stored baseline, whatever it prints', { timeout: 60_000 }, async () => {
    commitWith({ shell: true, prompts: questions(1) });
    ws.provider.script = ({ results }) => (results.length > 0 ? 'Fine.' : calling('bash', { command: 'date +%N' }));
    expect((await against()).live).toBe(3);
    const again = await against();
    expect(again.live).toBe(1);
    expect((await getRunWithTrials(ws.actor, again.baseline_id)).trials).toMatchObject([
      { replayed: { reused: true } },
    ]);
  });
});
