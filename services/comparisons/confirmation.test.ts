import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { rescoreRun } from '@/services/running/rescore-run';
import { runBenchmark } from '@/services/running/run-benchmark';
import { getRun } from '@/services/runs/get-run';
import { listRuns } from '@/services/runs/list-runs';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { chatReply, startUpstream, type Upstream } from '@/testing/upstream';
import { startWorker } from '@/worker/start-worker';
import { compareRuns } from './compare-runs';
import { queueConfirmation } from './queue-confirmation';

const database = useTestDatabase();
const PROMPTS = ['breaks', 'blips', 'heals', 'a', 'b', 'c', 'd', 'e', 'f'];
const CALL_USD = 0.01;
let model: Upstream;
let workspace: string;
let blip = false;
let down = false;

beforeAll(async () => {
  model = await startUpstream();
  // It answers by the skill's description, which the system prompt lists.
  model.answer = async (request, response) => {
    const { messages } = (await json(request)) as { messages: Array<{ content: string }> };
    const prompt = messages.at(-1)?.content;
    const edited = messages[0]?.content.includes('edited');
    const wrong = prompt === (edited ? 'breaks' : 'heals') || (prompt === 'blips' && blip);
    response.writeHead(down ? 503 : 200, { 'content-type': 'application/json' });
    response.end(down ? '{"error":{"message":"Overloaded"}}' : chatReply(wrong ? 'No idea' : 'Done'));
  };
  const settings = {
    providers: { mock: { base_url: `${model.url}/v1` } },
    prices: { 'gpt-5-mini': { input: 100, output: 0 } },
  };
  workspace = tempFolder({ 'skillgauge.yaml': JSON.stringify(settings) });
  process.env.SKILLGAUGE_WORKSPACE = workspace;
});
afterAll(() => model.close());

async function twoRuns(settings = {}) {
  const actor = teamActor();
  const folder = tempFolder({ 'shop/SKILL.md': '' });
  const file = join(folder, 'benchmark.yaml');
  const writeBenchmark = (value) => {
    const prompts = PROMPTS.map((id) => ({ id, text: id, asserts: [{ type: 'response_contains', value }] }));
    writeFileSync(
      file,
      JSON.stringify({ model: 'mock/gpt-5-mini', max_retries: 0, skills: [{ path: 'shop' }], prompts, ...settings }),
    );
  };
  const run = (description) => {
    writeFileSync(join(folder, 'shop/SKILL.md'), `---\nname: shop\ndescription: ${description}\n---\nHelp.\n`);
    return runBenchmark(actor, { file, confirm: false });
  };
  writeBenchmark('done');
  down = false;
  const before = await run('The first text');
  blip = true;
  const after = await run('The edited text');
  blip = false;
  model.requests.length = 0;
  return { actor, after, file, writeBenchmark, pair: { baseline: before.id, candidate: after.id } };
}

const flipsOf = ({ prompts }) =>
  Object.fromEntries(prompts.filter(({ flip }) => flip).map(({ id, change }) => [id, change]));

describe('confirming flips against a model', () => {
  it('tells broken from flaky, changes no score, and pays once', async () => {
    const { actor, pair, after } = await twoRuns();
    const unconfirmed = await compareRuns(actor, pair);
    expect(unconfirmed).toMatchObject({
      verdict: 'inconclusive',
      confirmation: { possible: true },
      differences: [{ summary: 'Skill shop: v1 → v2' }],
    });
    expect(model.requests).toHaveLength(0);

    const confirm = () => compareRuns(actor, { ...pair, confirm: 'regressions' });
    const [confirmed, alongside] = await Promise.all([confirm(), confirm()]);
    expect(flipsOf(confirmed)).toEqual({ breaks: 'broken', blips: 'flaky', heals: 'newly_passing' });
    expect(alongside.prompts).toEqual(confirmed.prompts);
    expect(confirmed).toMatchObject({
      verdict: 'regressed',
      score_delta: unconfirmed.score_delta,
      confirmation: { trials: 12, stop: null },
    });
    expect(confirmed.confirmation.spent_usd).toBeCloseTo(12 * CALL_USD);
    expect((await compareRuns(teamActor('viewer', actor.team), pair)).verdict).toBe('regressed');
    await confirm();
    expect(model.requests).toHaveLength(12);

    expect(await getRun(actor, after.id)).toMatchObject({ score: after.score, trials: 9, verdict: 'regressed' });
    expect((await listRuns(actor)).items).toHaveLength(2);
  });

  it("stops at the candidate's spending cap, and goes on under a new one", async () => {
    const { actor, pair } = await twoRuns({ max_cost_usd: 12 * CALL_USD });
    const capped = await compareRuns(actor, { ...pair, confirm: 'regressions' });
    expect(capped).toMatchObject({
      verdict: 'inconclusive',
      confirmation: { stop: { reason: 'budget' }, possible: true },
    });
    expect(model.requests).toHaveLength(3);
    const again = await compareRuns(actor, { ...pair, confirm: 'regressions', max_cost_usd: 2 * CALL_USD });
    expect(again.confirmation).toMatchObject({
      trials: 5,
      stop: { message: 'The spending cap of $0.02 was reached.' },
    });
    expect((await compareRuns(actor, { ...pair, confirm: 'regressions', max_cost_usd: 1 })).verdict).toBe('regressed');
    expect(model.requests).toHaveLength(12);
  });

  it('takes an outage for no evidence', async () => {
    const { actor, pair } = await twoRuns();
    down = true;
    const comparison = await compareRuns(actor, { ...pair, confirm: 'regressions' });
    expect(flipsOf(comparison)).toMatchObject({ breaks: 'newly_failing', blips: 'newly_failing' });
    expect(comparison.confirmation).toMatchObject({
      trials: 0,
      stop: { reason: 'error', message: expect.stringContaining('Overloaded') },
    });
  });

  it('forgets fresh trials once a run is scored by other assertions', async () => {
    const { actor, pair, file, writeBenchmark } = await twoRuns();
    await compareRuns(actor, { ...pair, confirm: 'regressions' });
    writeBenchmark('don');
    await rescoreRun(actor, pair.candidate, { file });
    const comparison = await compareRuns(actor, pair);
    expect(comparison).toMatchObject({ verdict: 'inconclusive', confirmation: { trials: 0 } });
    expect(comparison.differences.map(({ kind }) => kind)).toEqual(['skill', 'assertions']);
  });

  it('runs on a worker for a member, and not for a viewer or another team', async () => {
    const { actor, pair } = await twoRuns();
    const viewer = teamActor('viewer', actor.team);
    await expect(queueConfirmation(viewer, pair)).rejects.toMatchObject({ code: 'forbidden' });
    await expect(compareRuns(viewer, { ...pair, confirm: 'both' })).rejects.toMatchObject({ code: 'forbidden' });
    await expect(compareRuns(teamActor(), pair)).rejects.toMatchObject({ code: 'not_found' });

    expect(await queueConfirmation(actor, pair)).toMatchObject({ status: 'queued', trials: 0 });
    const worker = await startWorker(() => {});
    await expect
      .poll(async () => (await compareRuns(viewer, pair)).confirmation)
      .toMatchObject({ status: 'idle', trials: 18 });
    await worker.close();
    expect(flipsOf(await compareRuns(viewer, pair))).toEqual({ breaks: 'broken', blips: 'flaky', heals: 'fixed' });
  });

  it('confirms both ways from the command line, and exits 1', async () => {
    const { pair } = await twoRuns();
    const options = { cwd: workspace, env: { DATABASE_URL: database.url } };
    const { code, stdout, stderr } = await runCli(['compare', pair.baseline, pair.candidate, '--confirm'], options);
    expect(stderr).toContain('A fresh trial of 3 changed prompts on the candidate');
    expect(stdout).toContain('broken  breaks  score 100.0 → 0.0, passed 1/1 → 0/1, fresh trials 4/4 → 0/4');
    expect(stdout).toContain('fixed  heals');
    expect(stdout).toContain('Regressed: 1 prompt is confirmed broken and the score fell 11.1 points.');
    expect(code).toBe(1);
  });
});
