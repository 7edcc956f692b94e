import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { isMomentBenchmark } from '@/core/benchmarks/from-captures/moment-benchmark';
import { FEWEST_ROUNDS } from '@/core/comparisons/flip-rule';
import { textTokens } from '@/core/dialects/estimate-tokens';
import { formatUsd } from '@/core/format/money';
import { MOST_TRACES } from '@/core/proposals/choose-evidence';
import { shownText } from '@/core/proposals/describe-skill';
import { idsOf, splitPrompts } from '@/core/proposals/splits';
import { type CostPart, capToOffer, type Estimate } from '@/core/runs/estimate';
import { estimateCalls, estimateTrials, type PlannedTrials } from '@/services/runs/estimate-cost';
import { loadTrials } from '@/services/runs/load-trials';
import { currentVersion } from './checkout';
import { estimateMoments } from './from-captures/estimate-moments';
import { requireProposalRow } from './proposal-rows';
import { planAgain, proposerAfter, ranOutOfCap } from './revise-proposal';
import type { TestPlan } from './test-plan';

/** The usual sizes of a request to the proposer, beside the skill, and of its reply. */
const TOKENS = { instructions: 1200, trace: 600, reply: 500 };

export function estimateProposer(
  model: string,
  skillText: string,
  traces: number,
  calls: number = 1,
): Promise<CostPart> {
  const input_tokens = TOKENS.instructions + textTokens(skillText) + TOKENS.trace * Math.min(traces, MOST_TRACES);
  return estimateCalls(`Writing an edit, by ${model}`, model, calls, { input_tokens, output_tokens: TOKENS.reply });
}

/** So many trials of each of these prompts. */
function trialsOf(label: string, benchmark: Benchmark, ids: Iterable<string>, each: number): PlannedTrials {
  return { label, benchmark, counts: new Map([...ids].map((id) => [id, each])) };
}

interface Work {
  skill: string;
  /** Null where the edit is written already. */
  proposer: string | null;
  cap: number | null;
}

/** For an edit that gets through every stage and fixes what fails. One that is discarded early costs less. */
export async function estimateTest(actor: Actor, plan: TestPlan, { skill, proposer, cap }: Work): Promise<Estimate> {
  const { benchmark, run, fresh } = plan;
  const { prompts, trials } = benchmark;
  const { train, test } = splitPrompts(prompts);
  const base = await currentVersion(actor, { team: run.team, skill, run_id: run.id });
  const hasBaseline =
    !fresh && run.status === 'complete' && run.skills.some(({ version_id }) => version_id === base.id);
  if (isMomentBenchmark(benchmark)) {
    const writing = proposer ? await estimateProposer(proposer, base.text, train.length) : null;
    const work = { team: run.team, benchmark, skill: base, writing, has_baseline: hasBaseline };
    const estimate = await estimateMoments(actor, work);
    return { ...estimate, cap_usd: capToOffer(estimate.parts, cap, 0) };
  }
  const failing = new Set((await loadTrials(run.id)).flatMap(({ passed, prompt_id }) => (passed ? [] : prompt_id)));
  const toConfirm = [...idsOf(test.length > 0 ? test : prompts)].filter((id) => failing.has(id));
  const planned = [
    trialsOf('The current version', benchmark, hasBaseline ? [] : idsOf(prompts), trials),
    trialsOf('Screening the edit', benchmark, proposer ? idsOf(train.slice(0, MOST_TRACES)) : [], trials),
    trialsOf('Testing the edit', benchmark, idsOf(prompts), trials),
    trialsOf('Confirming what it fixes', benchmark, toConfirm, 2 * FEWEST_ROUNDS),
  ].map((each) => ({ ...each, like: run.id }));
  const parts = [
    ...(proposer ? [await estimateProposer(proposer, shownText(base), train.length)] : []),
    ...(await estimateTrials(actor, run.benchmark_id, planned)),
  ];
  const notes = [
    'Replayed calls and an early discard lower the cost. A flaky prompt or a proposer that needs to read more raises it.',
  ];
  if (fresh) notes.unshift(`The benchmark has changed since the run ${run.name}, so it is run as it is now.`);
  return { parts, notes, cap_usd: capToOffer(parts, cap, 0), spent_usd: 0 };
}

/** For more work after a proposal: a new edit by the proposer if `ask`, or else another test of a text. */
export async function estimateAgain(actor: Actor, id: string, ask: boolean): Promise<Estimate> {
  const row = await requireProposalRow(actor, id, 'change');
  const plan = await planAgain(actor, row);
  const cap = row.max_cost_usd ?? plan.benchmark.max_cost_usd ?? null;
  const proposer = ask ? await proposerAfter(actor, row, plan) : null;
  if (cap === null || !ranOutOfCap(row)) return estimateTest(actor, plan, { skill: row.skill, proposer, cap });
  const estimate = await estimateTest(actor, plan, { skill: row.skill, proposer, cap: 2 * cap });
  return { ...estimate, notes: [`The last cap, ${formatUsd(cap)}, ran out.`, ...estimate.notes] };
}
