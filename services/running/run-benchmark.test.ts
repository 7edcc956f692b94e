import { describe, expect, it } from 'vitest';
import { getCapture } from '@/services/captures/get-capture';
import { listCaptures } from '@/services/captures/list-captures';
import { getRun, getRunWithTrials } from '@/services/runs/get-run';
import { listRuns } from '@/services/runs/list-runs';
import { loadSpec } from '@/services/runs/run-rows';
import { runVariant } from '@/services/runs/run-variant';
import { followsSkill, questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { teamActor } from '@/testing/stored-captures';
import { startUpstream } from '@/testing/upstream';

useTestDatabase();
const ws = useBenchmarkWorkspace();

async function onlyCapture(run) {
  const { items } = await listCaptures(ws.actor, { run: run.id });
  expect(items).toHaveLength(1);
  return getCapture(ws.actor, items[0].id);
}

describe('a run', () => {
  it('stores one capture a trial, and sums them up', async () => {
    ws.provider.script = followsSkill;
    ws.writeSkill('Botch Question 2.');
    ws.write({ skills: SKILLS, prompts: questions(2), trials: 3 });
    const run = await ws.run();

    expect(run).toMatchObject({
      status: 'complete',
      passed: false,
      score: 50,
      assertions_passed: 3,
      assertions_failed: 3,
    });
    expect(run).toMatchObject({
      total_tokens: 12_000,
      tokens_per_assertion_passed: 4000,
      cost_usd: 0.12,
      pass_k: [0.5, 0.5, 0.5],
    });
    expect(run.skills).toMatchObject([{ name: 'guide', version: 1 }]);
    expect(run.prompts).toMatchObject([
      { id: 'q1', text: 'Question 1', score: 1, passed: true },
      { id: 'q2', score: 0, passed: false },
    ]);
    expect(run.prompts[0].tool_schema_tokens).toBeGreaterThan(0);
    expect(ws.provider.asked).toHaveLength(12);
    expect((await listCaptures(ws.actor, { run: run.id, failing: true })).items).toHaveLength(3);
    const { prompts: _, ...listing } = run;
    expect((await listRuns(ws.actor)).items).toEqual([listing]);
  });

  it('numbers a changed skill as its next version, and an earlier text as it was', async () => {
    ws.write({ skills: SKILLS, prompts: questions(1) });
    const versions = [];
    for (const body of ['One.', 'Two.', 'One.']) {
      ws.writeSkill(body);
      versions.push((await ws.run()).skills[0].version);
    }
    expect(versions).toEqual([1, 2, 1]);
  });

  it('has stored every one of many quick trials by the time that it ends', async () => {
    ws.write({ prompts: questions(70), trials: 3, concurrency: 16 });
    expect(await ws.run()).toMatchObject({ status: 'complete', trials: 210, cost_usd: 2.1 });
  });

  it('keeps to its concurrency', async () => {
    let [active, most] = [0, 0];
    let release = () => {};
    const full = new Promise<void>((resolve) => {
      release = resolve;
    });
    ws.provider.script = async () => {
      most = Math.max(most, ++active);
      if (active === 3) release();
      await full;
      active--;
      return 'Fine.';
    };
    ws.write({ prompts: questions(12) });
    await ws.run({ concurrency: 3 });
    expect(most).toBe(3);
  });

  it('belongs to its team', async () => {
    ws.write({ prompts: questions(1) });
    const run = await ws.run({ name: 'nightly' });
    await expect(getRun(teamActor(), run.id)).rejects.toMatchObject({ code: 'not_found' });
    await expect(ws.run({ team: 'other' })).rejects.toMatchObject({ code: 'forbidden' });
    await expect(ws.run({ name: 'nightly' })).rejects.toMatchObject({ code: 'conflict' });
    const viewer = teamActor('viewer', ws.actor.team);
    expect((await getRun(viewer, 'nightly')).id).toBe(run.id);
    await expect(runVariant(viewer, { run: run.id, purpose: 'candidate' })).rejects.toMatchObject({
      code: 'forbidden',
    });
  });

  it('stores prompts and replies with NUL and lone surrogates', async () => {
    ws.provider.script = () => 'Fine \0 \ud800';
    ws.write({
      prompts: [{ id: 'a\0b', text: 'Odd \0 \udc00', asserts: [{ type: 'response_contains', value: 'fine \0' }] }],
    });
    expect(await ws.run()).toMatchObject({ passed: true, prompts: [{ trials: 1 }] });
  });
});

describe('the agent', () => {
  it('answers parallel, malformed and unknown calls, the last two as failures', async () => {
    ws.provider.script = ({ results }) =>
      results.length > 0
        ? 'Fine.'
        : {
            calls: [
              ['read_skill', { name: 'guide' }],
              ['read_skill', '{"name": '],
              ['teleport', {}],
            ],
          };
    ws.write({ skills: SKILLS, prompts: questions(1) });
    const capture = await onlyCapture(await ws.run());
    expect(capture.tool_calls.map(({ error }) => error)).toEqual([
      null,
      expect.stringContaining('not a JSON object'),
      expect.stringContaining('teleport'),
    ]);
    expect(capture).toMatchObject({ failing: false, text: 'Fine.', tool_score: expect.closeTo(1 / 3) });
    expect(ws.provider.asked[1].results).toHaveLength(3);
  });

  it('sends the turns of a prompt one after another, and starts each trial afresh', async () => {
    ws.provider.script = ({ prompt }) => `About ${prompt}`;
    ws.write({
      trials: 2,
      concurrency: 1,
      prompts: [{ turns: ['first', 'second'], asserts: [{ type: 'response_contains', value: 'about second' }] }],
    });
    expect((await ws.run()).passed).toBe(true);
    const conversation = [['first'], ['first', 'About first', 'second']];
    expect(ws.provider.asked.map(({ body }) => body.messages.map(({ content }) => content))).toEqual([
      ...conversation,
      ...conversation,
    ]);
  });

  it.each([
    ['max_iterations', () => ({ calls: [['read_skill', { name: 'guide' }]] }), 3],
    ['context', () => ({ status: 400, message: 'The maximum context length is 8 tokens' }), 1],
  ])('fails, and does not error, when it runs out of %s', async (resource, script, calls) => {
    ws.provider.script = script;
    ws.write({
      skills: SKILLS,
      max_iterations: 3,
      prompts: [{ text: 'Go', asserts: [{ type: 'response_not_contains', value: 'x' }] }],
    });
    const run = await ws.run();
    expect(run).toMatchObject({
      status: 'complete',
      passed: false,
      score: 0,
      trials_errored: 0,
      prompts: [{ passed: false }],
    });
    expect((await onlyCapture(run)).failure?.message).toContain(resource);
    expect(ws.provider.asked).toHaveLength(calls);
  });

  it("never shows a variable's value to the model or the store, even when a server echoes it", async () => {
    const api = await startUpstream();
    api.answer = (request, response) => response.end(`You sent ${request.headers.authorization}`);
    Object.assign(process.env, { SHOP_URL: api.url, SHOP_KEY: 'quite-secret-words' });
    ws.provider.script = ({ results }) =>
      results.length > 0
        ? 'Fine.'
        : { calls: [['http_request', { url: '$SHOP_URL/me', headers: { authorization: '$SHOP_KEY' } }]] };
    ws.write({ skills: [{ ...SKILLS[0], env: ['SHOP_URL', 'SHOP_KEY'] }], prompts: questions(1) });
    const run = await ws.run().finally(() => api.close());

    const seen = [ws.provider.asked, run, await loadSpec(run), await onlyCapture(run)];
    expect(api.requests[0].headers.authorization).toBe('quite-secret-words');
    expect(JSON.stringify(seen)).not.toContain('quite-secret-words');
  });
});

describe('siblings and variants', () => {
  it('runs other models, versions and the baseline beside the main run', async () => {
    ws.provider.script = followsSkill;
    const prompts = [
      {
        ...questions(1)[0],
        asserts: [
          { type: 'skill_loaded', skill: 'guide' },
          { type: 'response_contains', value: 'fine' },
        ],
      },
    ];
    ws.writeSkill('Botch Question 1.');
    ws.write({ skills: SKILLS, prompts });
    await ws.run();
    ws.writeSkill('Be right.');
    ws.write({
      skills: [{ ...SKILLS[0], versions: [{ version: 1 }] }],
      models: ['mock/large'],
      baselines: ['no_skills'],
      prompts,
    });
    const main = await ws.run();

    const { items } = await listRuns(ws.actor, { group_id: main.group_id });
    expect(
      items
        .reverse()
        .map((run) => [run.variant, run.model, run.skills[0]?.version, run.assertions_passed, run.assertions_failed]),
    ).toEqual([
      [null, 'mock/small', 2, 2, 0],
      ['mock/large', 'mock/large', 2, 2, 0],
      ['guide v1', 'mock/small', 1, 1, 1],
      ['no skills', 'mock/small', undefined, 0, 1],
    ]);
  });

  it.each([
    [{}, 'regressed'],
    [{ confirm: false }, 'inconclusive'],
    [{ models: ['mock/large'] }, 'inconclusive'],
  ])('pays for fresh trials of a flip only where that is expected: %j', async (request, verdict) => {
    ws.provider.script = followsSkill;
    ws.write({ skills: SKILLS, prompts: questions(3) });
    await ws.run();
    ws.writeSkill('Botch Question 2.');
    expect(await ws.run(request)).toMatchObject({ verdict, trials: 3 });
    expect(ws.provider.asked.length > 12).toBe(verdict === 'regressed');
  });

  it('runs a variant from what was pinned, out of the history and with its calls vetted', async () => {
    ws.provider.script = followsSkill;
    ws.write({ skills: SKILLS, prompts: questions(3) });
    const first = await ws.run();
    ws.writeSkill('Botch Question 2.');
    const second = await ws.run({ confirm: false });

    const variant = { run: first.id, purpose: 'candidate' as const, prompts: ['q2'], trials: 2 };
    expect((await runVariant(ws.actor, variant)).run).toMatchObject({ score: 100, trials: 2 });
    expect(
      (await runVariant(ws.actor, { ...variant, skill_version_ids: [second.skills[0].version_id] })).run.score,
    ).toBe(0);
    expect((await runVariant(ws.actor, { ...variant, refuse: () => 'Not allowed' })).run.tool_score).toBe(0);
    expect(ws.provider.asked.at(-1).results[0]).toContain('Not allowed');
    expect((await listRuns(ws.actor)).items.map(({ id }) => id)).toEqual([second.id, first.id]);
    expect((await getRunWithTrials(ws.actor, first.id)).trials).toHaveLength(3);
  });
});

it('keeps the trials of a run whose name would look like a key', async () => {
  ws.write({ name: 'sk-learn', prompts: [{ text: 'Go' }] });
  expect(await ws.run()).toMatchObject({ status: 'complete', name: expect.stringMatching(/^sk\.learn-/) });
  await expect(ws.run({ name: 'sk-learn-20270102-0824-1f3a99' })).rejects.toThrow('looks like a key');
});
