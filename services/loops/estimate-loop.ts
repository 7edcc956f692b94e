import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { FEWEST_ROUNDS } from '@/core/comparisons/flip-rule';
import { plural } from '@/core/format/number';
import { budgetUsed } from '@/core/loops/loop';
import { MOST_TRACES } from '@/core/proposals/choose-evidence';
import { shownText } from '@/core/proposals/describe-skill';
import { splitPrompts } from '@/core/proposals/splits';
import { type CostPart, capToOffer, describeCost, type Estimate } from '@/core/runs/estimate';
import { benchmarkIdOfFile } from '@/services/benchmarks/ensure-benchmark';
import { benchmarkToRun, readBenchmarkFor } from '@/services/benchmarks/owned-benchmark';
import { estimateProposer } from '@/services/proposals/estimate-proposal';
import { proposerOf } from '@/services/proposals/steps/ask-proposer';
import { estimateTrials } from '@/services/runs/estimate-cost';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { getSkillVersion } from '@/services/skills/get-version';
import { type LoopOptions, loopSettings } from './create-loop';
import { requireLoopRow } from './loop-rows';

interface Work {
  benchmark_id: string | null;
  benchmark: Benchmark;
  skill_text: string;
  candidates: number;
  has_first_run: boolean;
  rounds_left: number;
}

/** Nobody can tell how many rounds a loop will take, so this counts one, and gives the price of another. */
async function estimateWork(actor: Actor, work: Work): Promise<Pick<Estimate, 'parts' | 'notes'>> {
  const { benchmark, candidates, rounds_left } = work;
  const { train, validation, test } = splitPrompts(benchmark.prompts);
  const { trials } = benchmark;
  const cost = (label: string, prompts: { id: string }[], each: number): Promise<CostPart[]> => {
    const counts = new Map<string, number>();
    for (const { id } of prompts) counts.set(id, (counts.get(id) ?? 0) + each);
    return estimateTrials(actor, work.benchmark_id, [{ label, benchmark, counts }]);
  };
  const round = [
    await estimateProposer(proposerOf(benchmark), work.skill_text, train.length, candidates),
    ...(await cost(
      'Testing one round',
      [...train.slice(0, MOST_TRACES), ...validation, ...train],
      candidates * trials,
    )),
  ];
  const parts = [
    ...(await cost('The first run', work.has_first_run ? [] : benchmark.prompts, trials)),
    ...(rounds_left > 0 ? round : []),
    ...(await cost('The final test, with confirmations', test, trials + 2 * FEWEST_ROUNDS)),
  ];
  const more = `That is for one round. Up to ${plural(rounds_left - 1, 'more round')} may follow; the cost of each is ${describeCost(round)}.`;
  return { parts, notes: rounds_left > 1 ? [more] : [] };
}

/** For a loop on a benchmark of the workspace. Nothing is stored. */
export async function estimateLoop(
  actor: Actor,
  { benchmark: path, ...options }: LoopOptions & { benchmark: string },
): Promise<Estimate> {
  const { candidates, max_rounds, max_cost_usd, ...settings } = loopSettings(options);
  const { file, team } = await benchmarkToRun(actor, String(path), settings.team);
  const { benchmark, skills } = await readBenchmarkFor(actor, team, file);
  const work = await estimateWork(actor, {
    benchmark_id: await benchmarkIdOfFile(team, file),
    benchmark,
    skill_text: skills[0] ? shownText(skills[0].snapshot) : '',
    candidates,
    has_first_run: false,
    rounds_left: max_rounds,
  });
  return { ...work, cap_usd: max_cost_usd, spent_usd: 0 };
}

/** For taking up a loop that was broken off. What it has spent counts against its budget. */
export async function estimateLoopResume(actor: Actor, id: string): Promise<Estimate> {
  const loop = await requireLoopRow(actor, id, 'change');
  const run = await requireRunRow(actor, loop.run_id);
  const skill = run.skills.find(({ name }) => name === loop.skill) ?? run.skills[0];
  const work = await estimateWork(actor, {
    benchmark_id: loop.benchmark_id,
    benchmark: (await loadSpec(run)).benchmark,
    skill_text: shownText(await getSkillVersion(actor, skill?.version_id ?? '')),
    candidates: loop.candidates,
    has_first_run: run.status === 'complete',
    rounds_left: loop.stop_reason === null ? loop.max_rounds - Math.max(0, loop.rounds - 1) : 0,
  });
  const spent_usd = budgetUsed(loop) * loop.max_cost_usd;
  return { ...work, cap_usd: capToOffer(work.parts, loop.max_cost_usd, spent_usd), spent_usd };
}
