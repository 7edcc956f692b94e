import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cutEvidence } from '@/core/runs/run-findings';
import { executeGroup } from '@/services/running/run-benchmark';
import { SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { describeSandbox } from '@/testing/sandbox';
import { calling } from '@/testing/scripted-reply';
import { getRun } from './get-run';
import { loadTrials } from './load-trials';
import { reopenRuns } from './resume-run';

useTestDatabase();
const ws = useBenchmarkWorkspace();

const PASS = '{"reason": "Seen.", "passed": true}';
const rubric = { type: 'rubric', value: 'Is polite' };
const noPrice = { type: 'response_not_contains', value: '$' };
const isJudge = ({ system }) => system.includes('You grade');
const judgeCalls = () => ws.provider.asked.filter(isJudge);
const evidence = () =>
  JSON.parse(
    judgeCalls()
      .at(-1)
      .prompt.split(/<\/?untrusted_trial>/)[1],
  );

async function run(benchmark, agent, judge = () => PASS) {
  ws.provider.script = (asked) => (isJudge(asked) ? judge(asked) : agent(asked));
  ws.write(benchmark);
  const result = await ws.run();
  return { result, trials: await loadTrials(result.id) };
}

async function resume(id) {
  ws.provider.script = () => PASS;
  await executeGroup(ws.actor, await reopenRuns(ws.actor, id));
  return getRun(ws.actor, id);
}

describe('a reply that is no answer', () => {
  it.each([
    [{ text: '', finish: 'length' }, 'The reply was cut off at the output limit (length)'],
    [{ text: 'Our rule', finish: 'content_filter' }, 'The reply was filtered by the provider (content_filter)'],
    [{ status: 400, message: 'Output blocked by content filtering policy' }, expect.stringMatching(/^Filtered by the/)],
    [{ calls: [['read_skill', '']], finish: 'length' }, expect.stringContaining('in a call to read_skill')],
  ])('fails its trial at once, in whichever turn: %j', async (said, failure) => {
    const prompts = [{ turns: ['One', 'Two'], asserts: [noPrice] }];
    const { result, trials } = await run({ skills: SKILLS, prompts }, ({ prompt }) =>
      prompt === 'One' ? said : 'Fine.',
    );
    expect(result).toMatchObject({ status: 'complete', passed: false, score: 0 });
    expect(trials).toMatchObject([{ passed: false, errored: false, failure }]);
    expect(ws.provider.asked).toHaveLength(1);
  });

  it('is no verdict either', async () => {
    const cut = () => ({ text: PASS, finish: 'length' });
    const { trials } = await run({ prompts: [{ text: 'Hi', asserts: [rubric] }] }, () => 'Fine.', cut);
    expect(trials).toMatchObject([{ errored: true, failure: expect.stringContaining('its reply was cut off') }]);
    expect(judgeCalls()).toHaveLength(2);
  });
});

describe('the judge', () => {
  const mocks = [{ tool: 'list', result: 'x'.repeat(40_000) }];
  const lists = ({ prompt, results }) => (results.length === 0 ? calling('list', { prompt }) : `Did ${prompt}.`);

  it('sees every turn in order, also when it alone is repeated on resuming', async () => {
    const prompts = [{ turns: ['One', 'Two'], asserts: [noPrice, rubric] }];
    const { result } = await run({ mocks, prompts }, lists, () => 'Hm.');
    const step = (prompt) => ({ tool: 'list', arguments: { prompt }, result: mocks[0].result, failed: false });
    const conversation = [{ user: 'One' }, step('One'), { agent: 'Did One.' }, { user: 'Two' }, step('Two')];
    expect([result.status, evidence()]).toEqual(['incomplete', { conversation, response: 'Did Two.' }]);

    expect(await resume(result.id)).toMatchObject({ passed: true, trials: 1, cost_usd: 0.04, spent_usd: 0.07 });
    expect(ws.provider.asked.map(isJudge)).toEqual([false, false, false, false, true, true, true]);
    expect(evidence()).toEqual({ conversation, response: 'Did Two.' });
  });

  it('gets less where its window is small, and the report says so', async () => {
    const small = ({ prompt }) => (prompt.length > 30_000 ? { status: 400, message: 'prompt is too long' } : PASS);
    const { result, trials } = await run({ mocks, prompts: [{ text: 'One', asserts: [rubric] }] }, lists, small);
    expect(result.passed).toBe(true);
    expect(cutEvidence(trials)).toMatch(/^The judge saw only part of 1 trial\. The evidence was cut to 20,/);
  });
});

describeSandbox('an agent that is a program', () => {
  /** Asks the model its message. Told to, it asks again after a cut, or makes a call on the side. */
  const PROGRAM = `
    import { readFileSync, writeFileSync } from 'node:fs';
    const { OPENAI_BASE_URL, OPENAI_API_KEY, SKILLGAUGE_MODEL: model } = process.env;
    const ask = async (content) => (await (await fetch(OPENAI_BASE_URL + '/chat/completions', {
      method: 'POST',
      headers: { authorization: 'Bearer ' + OPENAI_API_KEY },
      body: JSON.stringify({ model, messages: [{ role: 'user', content }] }),
    })).json()).choices[0].message.content;
    const [first, then, other] = readFileSync(0, 'utf8').trim().split(' ');
    let reply = await ask(first);
    if (then === 'retry') reply = await ask(other);
    if (then === 'aside') await ask(other);
    writeFileSync('out.txt', reply);
    console.log(reply);`;
  const echoes = ({ prompt }) => (prompt === 'cut' ? { text: 'Half', finish: 'length' } : `Did ${prompt}.`);

  function program() {
    writeFileSync(join(ws.folder, 'agent.mjs'), PROGRAM);
    return { agent: { command: ['node', 'agent.mjs'] }, files: ['./agent.mjs'] };
  }

  it('has answered only if its reply stands on a finished one', async () => {
    const cases = {
      early: ['cut', 'whole'],
      fixed: ['cut retry whole'],
      aside: ['whole aside cut'],
      hidden: ['cut aside whole'],
    };
    const prompts = Object.entries(cases).map(([id, turns]) => ({ id, turns, asserts: [noPrice] }));
    const { trials } = await run({ ...program(), prompts }, echoes);
    const cut = expect.stringContaining('cut off');
    expect(Object.fromEntries(trials.map(({ prompt_id, failure }) => [prompt_id, failure]))).toEqual({
      early: cut,
      fixed: null,
      aside: null,
      hidden: cut,
    });
  });

  it('keeps its turns, files and folder assertions for a judge that is repeated', async () => {
    const asserts = [{ type: 'command', run: 'grep -q Two out.txt' }, rubric];
    const { result } = await run({ ...program(), prompts: [{ turns: ['One', 'Two'], asserts }] }, echoes, () => 'Hm.');
    expect(await resume(result.id)).toMatchObject({ passed: true, assertions_passed: 2 });
    expect(ws.provider.asked.map(isJudge)).toEqual([false, false, true, true, true]);
    expect(evidence()).toMatchObject({
      conversation: [{ user: 'One' }, { agent: 'Did One.' }, { user: 'Two' }],
      changed_files: [{ path: 'out.txt', after: 'Did Two.' }],
      response: 'Did Two.',
    });
  });
});
