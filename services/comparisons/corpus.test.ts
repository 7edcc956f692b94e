import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { beforeAll, expect, it } from 'vitest';
import { sum } from '@/core/arithmetic';
import { jsonLines } from '@/core/importers/fixtures/read-text';
import { getRun } from '@/services/runs/get-run';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { useTestDatabase } from '@/testing/database';
import { upload } from '@/testing/imports';
import { teamActor } from '@/testing/stored-captures';
import { compareRuns } from './compare-runs';

const read = (name) => JSON.parse(gunzipSync(readFileSync(corpusPath('tau', `${name}.json.gz`))).toString());
const rewarded = (reward) => [{ type: 'reward', passed: reward === 1 }];

function tau1Lines(runOf) {
  return read('tau1-airline-gpt-4o').map(({ task_id, trial, reward, traj }) => ({
    run: runOf(trial),
    prompt: String(task_id),
    trial: trial + 1,
    model: 'gpt-4o',
    messages: traj,
    assertions: rewarded(reward),
  }));
}

function chatMessage({ role, content, id, tool_calls }) {
  if (role === 'tool') return { role, content, tool_call_id: id };
  const calls = tool_calls?.map((call) => ({
    id: call.id,
    type: 'function',
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  }));
  return { role, content, tool_calls: calls };
}

function tau2Lines(run) {
  const { info, simulations } = read(`tau2-airline-${run}`);
  return simulations.map(({ task_id, reward_info, agent_cost, messages }) => {
    const usages = messages.flatMap(({ role, usage }) => (role === 'assistant' && usage ? usage : []));
    const total = (key) => sum(usages.map((usage) => usage[key]));
    const usage = { input_tokens: total('prompt_tokens'), output_tokens: total('completion_tokens') };
    return {
      run,
      prompt: String(task_id),
      model: info.agent_info.llm,
      messages: messages.map(chatMessage),
      assertions: rewarded(reward_info.reward),
      ...(usages.length > 0 && { usage, cost_usd: agent_cost }),
    };
  });
}

describeCorpus('the τ-bench airline runs', () => {
  useTestDatabase();
  const actor = teamActor();
  const compare = (baseline, candidate) => compareRuns(actor, { baseline, candidate });
  const count = ({ prompts }, change) => prompts.filter((prompt) => prompt.change === change).length;

  beforeAll(async () => {
    const lines = [
      ...tau1Lines(() => 'four-trials'),
      ...tau1Lines((trial) => `trial-${trial}`),
      ...['opus-4-6', 'sonnet-4-5', 'gpt-oss-120b'].flatMap(tau2Lines),
    ];
    await upload(actor, jsonLines(lines));
  });

  it('have the published pass^1 to pass^4', async () => {
    const { pass_k, trials } = await getRun(actor, 'four-trials');
    expect(trials).toBe(200);
    expect(pass_k.map((figure) => figure.toFixed(3))).toEqual(['0.420', '0.273', '0.220', '0.200']);
  });

  const trials = [0, 1, 2, 3];
  it.each(trials.flatMap((a) => trials.filter((b) => b !== a).map((b) => [a, b])))(
    'see only noise from trial %i to trial %i',
    async (a, b) => {
      const comparison = await compare(`trial-${a}`, `trial-${b}`);
      expect(comparison).toMatchObject({
        verdict: 'inconclusive',
        prompts: { length: 50 },
        confirmation: { stop: { reason: 'no_spec' } },
      });
    },
  );

  it('regress from Opus to gpt-oss', async () => {
    const comparison = await compare('opus-4-6', 'gpt-oss-120b');
    expect(comparison.verdict).toBe('regressed');
    expect([count(comparison, 'newly_failing'), count(comparison, 'newly_passing')]).toEqual([19, 0]);
    expect(comparison.differences.map(({ kind }) => kind)).toContain('model');
  });

  it('cost 43% more from Sonnet to Opus, for too little gain', async () => {
    const comparison = await compare('sonnet-4-5', 'opus-4-6');
    expect(comparison).toMatchObject({ verdict: 'cost_regression', score_established: false, efficiency: null });
    expect(comparison.cost_delta_pct).toBeCloseTo(43, 0);
    expect([count(comparison, 'newly_failing'), count(comparison, 'newly_passing')]).toEqual([2, 4]);
  });
});
