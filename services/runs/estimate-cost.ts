import { and, desc, eq, gt, inArray, isNull, like, not, type SQL, sql } from 'drizzle-orm';
import { providerOf } from '@/adapters/models/endpoint';
import type { Actor } from '@/core/access/actor';
import { agentLabel, BUILTIN } from '@/core/agents/agent-choice';
import { sum } from '@/core/arithmetic';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { storableLabel } from '@/core/label';
import { ratesOfCall } from '@/core/prices/call-rates';
import { toUsd } from '@/core/prices/money';
import type { PriceOverride } from '@/core/prices/price-override';
import { costAt } from '@/core/prices/rates';
import type { Usage } from '@/core/records/capture';
import { ZERO_USAGE } from '@/core/records/usage';
import type { CostPart } from '@/core/runs/estimate';
import { overheadSession } from '@/core/runs/trial-record';
import { maskSecrets } from '@/core/secrets/mask';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { runs } from '@/db/schema/runs';
import { trials } from '@/db/schema/trials';
import { readableTeams } from '@/services/authorize';
import { priceOverrides } from '@/services/captures/pricing/price-overrides';
import { RUN_COLUMNS, type RunRow } from './run-rows';

/** Trials that are yet to run, all by one agent on one model. */
export interface PlannedTrials {
  label: string;
  benchmark: Pick<Benchmark, 'model' | 'agent' | 'judge_model' | 'prompts' | 'trials'>;
  /** By prompt id, in place of `benchmark.trials` of every prompt. */
  counts?: ReadonlyMap<string, number>;
  /** The run to go by. Without one, or if it has no trial, the latest that is most alike is taken. */
  like?: string;
  /** As the run will be labelled, such as `no skills`. */
  variant?: string;
  without_skills?: boolean;
}

/** The mean of some captures: their tokens, and what they cost if all were priced. */
type Sample = Usage & { usd: number | null };

type Prices = Record<string, PriceOverride>;

const RUNS_TO_SEARCH = 100;

const average = (column: string): SQL<number> => sql.raw(`round(coalesce(avg(captures.${column}), 0))`).mapWith(Number);
const SAMPLE = {
  input_tokens: average('input_tokens'),
  cache_read_tokens: average('cache_read_tokens'),
  cache_write_tokens: average('cache_write_tokens'),
  cache_write_1h_tokens: average('cache_write_1h_tokens'),
  output_tokens: average('output_tokens'),
  reasoning_tokens: average('reasoning_tokens'),
  usd: sql<number | null>`case when count(cost_pico) = count(*) then avg(cost_pico)::float8 / 1e12 end`,
};

/** At today's price for short prompts, since a trial's tokens are the sum of many calls. */
function priceOf(model: string, usage: Usage, prices: Prices): number | null {
  const { provider, name } = providerOf(model);
  const rates = ratesOfCall({ model: name, provider: provider.name, timestamp: null }, prices);
  const cost = 'missing' in rates ? null : costAt(rates.slice(-1), usage);
  return cost && toUsd(cost.cost_pico);
}

/** So many calls or trials of one size. `usd` is what one was billed, for a model that has no price today. */
type Units = { count: number; usage: Usage; usd?: number | null };

function costOf(model: string, units: Units[], prices: Prices): Pick<CostPart, 'tokens' | 'usd' | 'note'> {
  const amounts = units.map(({ count, usage, usd }) => count * (priceOf(model, usage, prices) ?? usd ?? Number.NaN));
  const tokens = Math.round(sum(units.map(({ count, usage }) => count * (usage.input_tokens + usage.output_tokens))));
  const usd = sum(amounts);
  return Number.isNaN(usd) ? { tokens, usd: null, note: 'The model has no price.' } : { tokens, usd, note: null };
}

/** Calls whose size the caller can tell, such as a proposer's. The tokens are those of one call. */
export async function estimateCalls(
  label: string,
  model: string,
  count: number,
  tokens: Pick<Usage, 'input_tokens' | 'output_tokens'>,
): Promise<CostPart> {
  const cost = costOf(model, [{ count, usage: { ...ZERO_USAGE, ...tokens } }], await priceOverrides());
  return { label, count, unit: 'call', ...cost };
}

/** Another agent's tokens say nothing of this one's, since a coding client sends many times what the built-in one does. */
function mostAlikeFirst(earlier: RunRow[], planned: PlannedTrials): RunRow[] {
  const agent = storableLabel(maskSecrets(agentLabel(planned.benchmark.agent)));
  const likeness = (run: RunRow): number =>
    [
      run.id === planned.like,
      run.model === planned.benchmark.model,
      (run.skills.length === 0) === Boolean(planned.without_skills),
      run.status === 'complete',
      planned.variant ? run.variant === planned.variant : !/connectors$/.test(run.variant ?? ''),
    ].reduce((rank, fits) => 2 * rank + Number(fits), 0);
  return earlier.filter((run) => (run.agent ?? BUILTIN) === agent).sort((a, b) => likeness(b) - likeness(a));
}

async function trialsPart(
  planned: PlannedTrials,
  counts: Map<string, number>,
  earlier: RunRow[],
  prices: Prices,
): Promise<CostPart> {
  const { model } = planned.benchmark;
  const part = { label: planned.label, count: sum([...counts.values()]), unit: 'trial' } as const;
  for (const run of mostAlikeFirst(earlier, planned)) {
    const rows = await db()
      .select({ id: trials.prompt_id, ...SAMPLE })
      .from(trials)
      .innerJoin(captures, eq(captures.id, trials.capture_id))
      .where(and(eq(trials.run_id, run.id), not(trials.errored), isNull(trials.replayed), gt(captures.input_tokens, 0)))
      .groupBy(trials.prompt_id);
    if (rows.length === 0) continue;
    const samples = new Map<string, Sample>(rows.map((row) => [row.id, row]));
    const isOwn = run.model === model;
    // Another model may not use a cache, and what one was billed says nothing of the other.
    const unitOf = (count: number, { usd, ...usage }: Sample): Units =>
      isOwn
        ? { count, usage, usd }
        : { count, usage: { ...ZERO_USAGE, input_tokens: usage.input_tokens, output_tokens: usage.output_tokens } };
    // A prompt that the run did not have is taken for an average one.
    const unseen = sum([...counts].map(([id, count]) => (samples.has(id) ? 0 : count)));
    const units = [...samples].map(([id, sample]) => unitOf((counts.get(id) ?? 0) + unseen / samples.size, sample));
    const cost = costOf(model, units, prices);
    return { ...part, ...cost, note: cost.note ?? (isOwn ? null : `By the tokens of ${run.model}.`) };
  }
  const who = earlier.length > 0 ? 'This agent has not run this benchmark' : 'This benchmark has not been run';
  return { ...part, tokens: null, usd: null, note: `${who} yet.` };
}

async function judgePart(model: string, count: number, earlier: RunRow[], prices: Prices): Promise<CostPart> {
  const part = { label: `The judge, ${model}`, count, unit: 'call' } as const;
  const sessions = earlier.map(({ id }) => overheadSession(id));
  const [latest] = await db()
    .select(SAMPLE)
    .from(captures)
    .where(
      and(inArray(captures.session, sessions), like(captures.source_id, '%/judge/%'), gt(captures.input_tokens, 0)),
    )
    .groupBy(captures.session)
    .orderBy(sql`max(${captures.timestamp}) desc`)
    .limit(1);
  if (!latest) return { ...part, tokens: null, usd: null, note: 'It has not judged this benchmark yet.' };
  return { ...part, ...costOf(model, [{ count, usage: latest, usd: latest.usd }], prices) };
}

/**
 * What trials will cost: each prompt's tokens in the benchmark's earlier runs, at today's prices. There is one part for
 * each entry that has any trials, and one for their judge.
 */
export async function estimateTrials(
  actor: Actor,
  benchmarkId: string | null,
  planned: PlannedTrials[],
): Promise<CostPart[]> {
  const isNamed = inArray(
    runs.id,
    planned.flatMap(({ like }) => like ?? []),
  );
  const isOwn = sql`${runs.benchmark_id} = ${benchmarkId} and ${runs.purpose} in ('benchmark', 'baseline')`;
  const [earlier, prices] = await Promise.all([
    db()
      .select(RUN_COLUMNS)
      .from(runs)
      .where(and(readableTeams(actor, runs.team), sql`(${isNamed} or ${isOwn})`))
      .orderBy(sql`(${isNamed})::int desc`, desc(runs.created_at))
      .limit(RUNS_TO_SEARCH),
    priceOverrides(),
  ]);
  const parts: CostPart[] = [];
  const judged = new Map<string, number>();
  for (const each of planned) {
    const { prompts, model, judge_model = model } = each.benchmark;
    const countOf = (id: string): number => (each.counts ? (each.counts.get(id) ?? 0) : each.benchmark.trials);
    const counts = new Map(prompts.map(({ id }) => [id, countOf(id)]));
    if (sum([...counts.values()]) === 0) continue;
    parts.push(await trialsPart(each, counts, earlier, prices));
    // All the rubrics of a trial share one call.
    const withRubric = prompts.filter(({ asserts }) => asserts.some(({ type }) => type === 'rubric'));
    judged.set(judge_model, (judged.get(judge_model) ?? 0) + sum(withRubric.map(({ id }) => countOf(id))));
  }
  for (const [model, count] of judged) if (count > 0) parts.push(await judgePart(model, count, earlier, prices));
  return parts;
}
