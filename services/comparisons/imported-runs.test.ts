import { describe, expect, it } from 'vitest';
import { pinBaseline } from '@/services/history/pin-baseline';
import { getRun } from '@/services/runs/get-run';
import { assistant, chatRecord, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { compareRuns } from './compare-runs';
import { getHistoryVerdicts } from './history-verdicts';

useTestDatabase();

const nine = (run, rest = {}) =>
  Array.from({ length: 9 }, (_, index) => chatRecord({ run, prompt: `p${index}`, ...rest }));
const checked = (passed) => ({ assertions: [{ type: 'check', passed }] });

async function compared(before, after) {
  const actor = teamActor();
  await storedIds(actor, [...nine('before', before), ...nine('after', after)]);
  return compareRuns(actor, { baseline: 'before', candidate: 'after' });
}

describe('comparing imported runs', () => {
  it('names all that their lines show to differ', async () => {
    const line = (model, system, text, tools, version, type) => ({
      replyModel: model,
      request: {
        model,
        messages: [{ role: 'system', content: system }, user(text)],
        tools: Object.entries(tools).map(([name, description]) => ({
          type: 'function',
          function: { name, description },
        })),
      },
      skills: [
        { name: 'shop', version },
        { name: 'same', version: 1 },
      ],
      assertions: [{ type, passed: true }],
    });
    const { differences } = await compared(
      line('gpt-5-mini', 'Be brief.', 'Hello', { find: 'Finds', old: '' }, 3, 'first'),
      line('gpt-5', 'Be kind.', 'Hi', { find: 'Looks up', list: '' }, 'v4', 'second'),
    );
    expect(differences.map(({ summary }) => summary)).toEqual([
      'Skill shop: v3 → v4',
      'Model: gpt-5-mini → gpt-5',
      'The system prompt differs',
      'Tools added: list',
      'Tools removed: old',
      'Tools changed: find',
      'Assertions differ in 9 prompts: p0, p1, p2, p3, p4 and 4 more',
      'The text differs in 9 prompts: p0, p1, p2, p3, p4 and 4 more',
    ]);
    expect(differences[2]).toMatchObject({ baseline: 'Be brief.', candidate: 'Be kind.' });
  });

  it('takes a cold cache for no change', async () => {
    const usage = (cache_read_tokens) => ({ usage: { input_tokens: 10_000, output_tokens: 10, cache_read_tokens } });
    const comparison = await compared(usage(9000), usage(0));
    expect(comparison).toMatchObject({ verdict: 'unchanged', cost_delta_pct: 0, differences: [] });
    expect(comparison.billed_delta_pct).toBeGreaterThan(100);
  });

  it('goes by the costs that the lines report for a model without a price', async () => {
    const comparison = await compared({ replyModel: 'own', cost_usd: 0.02 }, { replyModel: 'own', cost_usd: 0.03 });
    expect(comparison).toMatchObject({ verdict: 'cost_regression', cost_delta_pct: 50, token_delta_pct: 0 });
  });

  it('establishes growth by reported costs, and not by the price of estimated tokens', async () => {
    const line = (words, cost_usd?) => ({
      request: undefined,
      response: undefined,
      model: 'gpt-5-mini',
      cost_usd,
      messages: [user('Hello'), assistant('word '.repeat(words))],
    });
    expect(await compared(line(10), line(99))).toMatchObject({ verdict: 'inconclusive', estimate_only: true });
    expect(await compared(line(10, 0.02), line(99, 0.03))).toMatchObject({
      verdict: 'cost_regression',
      cost_delta_pct: 50,
    });
  });

  it('shows slower tools as such', async () => {
    const took = (duration_ms) => ({ tool_calls: [{ name: 'find', result: 'ok', duration_ms }] });
    expect(await compared(took(100), took(15_500))).toMatchObject({
      verdict: 'inconclusive',
      score_delta: -50,
      timing_only: true,
    });
  });
});

describe('getHistoryVerdicts', () => {
  it('judges each run against the one before or the pinned one, and follows later lines', async () => {
    const actor = teamActor();
    const day = (number, passed, rest = {}) =>
      nine(`day-${number}`, { timestamp: `2026-03-0${number}T00:00:00Z`, ...checked(passed), ...rest });
    await storedIds(actor, [...day(1, true), ...day(2, false), ...day(3, true)]);
    const { benchmark_id } = await getRun(actor, 'day-1');
    const verdicts = async (reader = actor) =>
      [...(await getHistoryVerdicts(reader, benchmark_id ?? '')).values()].map(({ verdict }) => verdict);
    expect(await verdicts()).toEqual(['regressed', 'unchanged']);
    expect(await verdicts(teamActor('viewer', actor.team))).toEqual(['regressed', 'unchanged']);
    expect(await verdicts(teamActor())).toEqual([]);
    expect((await getRun(actor, 'day-2')).verdict).toBe('regressed');

    await pinBaseline(actor, 'day-1');
    expect(await verdicts()).toEqual(['regressed', 'unchanged']);
    await storedIds(actor, day(3, false, { trial: 2 }));
    expect(await verdicts()).toEqual(['regressed', 'regressed']);
  });
});

describe('an imported line that the provider did not serve', () => {
  const refused = (status, message, rest = {}) => ({
    ...chatRecord({ run: 'r', prompt: 'down', ...rest }),
    response: { status, body: { error: { message } } },
  });
  async function imported(...lines) {
    const actor = teamActor();
    await storedIds(actor, [...nine('r'), ...lines]);
    return getRun(actor, 'r');
  }

  it.each([500, 503, 529, 429])('stays out of the score under a %i, and leaves the run incomplete', async (status) => {
    expect(await imported(refused(status, 'Try later'))).toMatchObject({
      score: 100,
      trials_errored: 1,
      status: 'incomplete',
    });
  });

  it('is made good by a retry', async () => {
    const run = await imported(refused(503, 'Try later'), chatRecord({ run: 'r', prompt: 'down' }));
    expect(run).toMatchObject({ score: 100, status: 'complete', passed: true });
  });

  it('is a failure where the prompt was too long', async () => {
    expect(await imported(refused(400, 'prompt is too long'))).toMatchObject({ score: 90, status: 'complete' });
  });
});
