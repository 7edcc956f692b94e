import { dirname } from 'node:path';
import { and, eq } from 'drizzle-orm';
import { loadSettings } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';
import { agentLabel, BUILTIN } from '@/core/agents/agent-choice';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { FEWEST_ROUNDS } from '@/core/comparisons/flip-rule';
import { formatUsd } from '@/core/format/money';
import { groupBy } from '@/core/group-by';
import { parseInput } from '@/core/parse-input';
import { type CostPart, capToOffer, type Estimate, totalUsd } from '@/core/runs/estimate';
import { siblingsOf, withOverrides } from '@/core/runs/run-variants';
import { SIDES, type Sides } from '@/core/runs/sides';
import { maskSecrets } from '@/core/secrets/mask';
import { runs } from '@/db/schema/runs';
import { benchmarkIdOfFile } from '@/services/benchmarks/ensure-benchmark';
import { benchmarkToRun, readBenchmarkFor } from '@/services/benchmarks/owned-benchmark';
import { estimateTrials, type PlannedTrials } from './estimate-cost';
import { loadTrials } from './load-trials';
import { readOtherVersions } from './pin-skills';
import { pairingsOf } from './plan-runs';
import { limitsSchema, type RunLimits } from './queue-again';
import { type QueueRunInput, queueRunSchema } from './queue-run';
import { RESUMABLE } from './resume-run';
import { inGroupOf, loadSpec, type RunRow, requireRunRow, selectRuns } from './run-rows';
import { groupSpent } from './run-variant';

function setupLabel({ agent = BUILTIN, model }: Pick<Benchmark, 'agent' | 'model'>): string {
  return agent === BUILTIN ? model : `${maskSecrets(agentLabel(agent))} on ${model}`;
}

/** A stored run's trials, as if they were all to run again. */
export async function plannedLike(run: RunRow, label: string, trials?: number): Promise<PlannedTrials> {
  const { benchmark } = await loadSpec(run);
  const without_skills = run.skills.length === 0;
  return { label, benchmark: { ...benchmark, trials: trials ?? benchmark.trials }, like: run.id, without_skills };
}

/** Nobody can tell beforehand how many prompts will flip, so this gives the price of one, in the costliest of the runs. */
async function flipNote(actor: Actor, id: string | null, planned: PlannedTrials[]): Promise<string> {
  let costliest = { usd: 0, price: '' };
  for (const { benchmark, ...run } of planned) {
    const trials = (2 * FEWEST_ROUNDS) / benchmark.prompts.length;
    const usd = totalUsd(await estimateTrials(actor, id, [{ ...run, benchmark: { ...benchmark, trials } }]));
    const place = planned.length > 1 ? ` on ${run.label}` : '';
    if (usd !== null && usd > costliest.usd) costliest = { usd, price: `, about ${formatUsd(usd)}${place}` };
  }
  return `Each prompt that newly fails adds ${2 * FEWEST_ROUNDS} or more fresh trials${costliest.price}.`;
}

/** For `queueRun`: the main run and all its siblings. Nothing is stored. */
export async function estimateRun(actor: Actor, input: QueueRunInput): Promise<Estimate> {
  const request = parseInput(queueRunSchema, input);
  const { file, team } = await benchmarkToRun(actor, request.benchmark, request.team);
  const source = await readBenchmarkFor(actor, team, file);
  const asked = withOverrides(source.benchmark, request);
  const pairings = await pairingsOf(asked);
  const benchmark = { ...asked, ...pairings[0] };

  const skills = source.skills.map(({ snapshot: { hash, name } }) => ({ id: hash, name, version: null }));
  const otherVersions = await Promise.all(
    benchmark.skills.map(async (entry, index) => {
      const others = await readOtherVersions(actor, entry, skills[index]?.name ?? '', { team, folder: dirname(file) });
      return others.map(({ hash, name, ...rest }) => ({ id: hash, name, version: 'id' in rest ? rest.version : null }));
    }),
  );
  const siblings = siblingsOf(benchmark, skills, otherVersions, loadSettings().connectors, pairings).map(
    (sibling): PlannedTrials => ({
      label: maskSecrets(sibling.label),
      benchmark: sibling.benchmark,
      variant: sibling.label,
      without_skills: sibling.skills.length === 0,
    }),
  );
  const main = { label: setupLabel(benchmark), benchmark, without_skills: skills.length === 0 };
  const id = await benchmarkIdOfFile(team, file);
  const parts = await estimateTrials(actor, id, [main, ...siblings]);
  const confirms = request.confirm !== false && parts[0]?.tokens !== null;
  const further = siblings.filter((run) => !run.without_skills && setupLabel(run.benchmark) !== main.label);
  const notes = confirms ? [await flipNote(actor, id, [main, ...further])] : [];
  return { parts, notes, cap_usd: benchmark.max_cost_usd ?? null, spent_usd: 0 };
}

async function estimateRepeat(actor: Actor, run: RunRow, planned: PlannedTrials[]): Promise<Estimate> {
  const parts: CostPart[] = await estimateTrials(actor, run.benchmark_id, planned);
  const notes = [await flipNote(actor, run.benchmark_id, planned.slice(-1))];
  const { max_cost_usd = null } = (await loadSpec(run)).benchmark;
  return { parts, notes, cap_usd: capToOffer(parts, max_cost_usd, 0), spent_usd: 0 };
}

/** For `queuePairAgain`. */
export async function estimatePairAgain(actor: Actor, refs: Sides<string>, limits: RunLimits): Promise<Estimate> {
  const { trials } = parseInput(limitsSchema, limits);
  const planned: PlannedTrials[] = [];
  for (const side of SIDES)
    planned.push(await plannedLike(await requireRunRow(actor, refs[side], 'change'), `The ${side}`, trials));
  return estimateRepeat(actor, await requireRunRow(actor, refs.candidate), planned);
}

/** For `queueVersionRun`. */
export async function estimateVersionRun(actor: Actor, ref: string): Promise<Estimate> {
  const run = await requireRunRow(actor, ref, 'change');
  return estimateRepeat(actor, run, [await plannedLike(run, setupLabel((await loadSpec(run)).benchmark))]);
}

/** For `queueResume`: the trials that the run, and those started beside it, still lack. */
export async function estimateResume(actor: Actor, ref: string): Promise<Estimate> {
  const named = await requireRunRow(actor, ref, 'change');
  const planned: PlannedTrials[] = [];
  for (const run of await selectRuns(and(inGroupOf(named), RESUMABLE, eq(runs.origin, 'executed')))) {
    if (run.status === 'complete') continue;
    const { benchmark, ...rest } = await plannedLike(run, run.variant ?? run.model ?? run.name);
    const scored = (await loadTrials(run.id)).filter(({ errored }) => !errored);
    const done = groupBy(scored, ({ prompt_id }) => prompt_id);
    const counts = benchmark.prompts.map(({ id }) => [id, benchmark.trials - (done.get(id)?.length ?? 0)] as const);
    planned.push({ ...rest, benchmark, counts: new Map(counts) });
  }
  const [parts, spent_usd] = await Promise.all([estimateTrials(actor, named.benchmark_id, planned), groupSpent(named)]);
  return { parts, notes: [], cap_usd: capToOffer(parts, named.max_cost_usd, spent_usd), spent_usd };
}
