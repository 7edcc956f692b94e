import { and, asc, eq, getTableColumns, sql } from 'drizzle-orm';
import { sum } from '@/core/arithmetic';
import { batchesOf } from '@/core/batches';
import { toPico, toUsd } from '@/core/prices/money';
import type { ReplayedPart } from '@/core/records/capture';
import type { TrialResult } from '@/core/runs/trial-result';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { trials } from '@/db/schema/trials';
import { failureOf, usdOrNull } from '@/services/captures/query/summary';

const READ_AT_ONCE = 5000;

/** A capture of one call lists none. */
const MODEL_CALLS = sql<number>`coalesce(jsonb_array_length(${captures.billed_calls}), (${captures.input_tokens} > 0 or ${trials.replayed} is not null)::int, 0)`;

/** A trial's capture counts only what was paid for. This adds the rest. */
function withReplayed(paid: TrialResult, part: ReplayedPart): TrialResult {
  const { calls, cost_usd, verdicts, reused } = part;
  const tokens = (key: 'input_tokens' | 'output_tokens'): number => sum(calls.map(({ usage }) => usage?.[key] ?? 0));
  const cost = (key: 'cost_usd' | 'uncached_cost_usd'): number | null =>
    paid[key] === null || part[key] === null ? null : toUsd(toPico(paid[key]) + toPico(part[key]));
  return {
    ...paid,
    input_tokens: (paid.input_tokens ?? 0) + tokens('input_tokens'),
    total_tokens: (paid.total_tokens ?? 0) + tokens('input_tokens') + tokens('output_tokens'),
    cost_usd: cost('cost_usd'),
    uncached_cost_usd: cost('uncached_cost_usd'),
    replayed: { calls: calls.length, cost_usd, verdicts, reused },
  };
}

/** Gives the value that it gave before for the same text, so that equal values are in memory once. */
function sharing<Value>(read: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => known.get(text) ?? (known.set(text, read(text)).get(text) as Value);
}

/**
 * The stored trials of a run that the caller has already been allowed to read, in order of time. A run may have
 * hundreds of thousands, so they are read in batches, and share equal texts and assertions, which must not be changed.
 */
export async function loadTrials(runId: string, promptId?: string): Promise<TrialResult[]> {
  const { model, tool_score, score_factor, duration_ms, input_tokens, output_tokens, usage_estimated } = captures;
  const { cost_pico, uncached_cost_pico, failure_kind } = captures;
  const { run_id: _run, skills: _skills, assertions, ...own } = getTableColumns(trials);
  const order = [asc(captures.timestamp), asc(trials.prompt_id), asc(trials.trial)];
  const ids = await db()
    .select({ id: trials.capture_id })
    .from(trials)
    .innerJoin(captures, eq(captures.id, trials.capture_id))
    .where(and(eq(trials.run_id, runId), promptId === undefined ? undefined : eq(trials.prompt_id, promptId)))
    .orderBy(...order);
  const [text, assertionsIn] = [sharing(String), sharing<TrialResult['assertions']>(JSON.parse)];

  const results: TrialResult[] = [];
  for (const batch of batchesOf(ids, READ_AT_ONCE)) {
    const rows = await db()
      .select({
        trial: own,
        assertions: sql<string>`${assertions}::text`,
        row: {
          model,
          tool_score,
          score_factor,
          duration_ms,
          input_tokens,
          output_tokens,
          usage_estimated,
          cost_pico,
          uncached_cost_pico,
          failure_kind,
          model_calls: MODEL_CALLS,
        },
        failure: captureContents.failure,
      })
      .from(trials)
      .innerJoin(captures, eq(captures.id, trials.capture_id))
      .leftJoin(captureContents, eq(captureContents.capture_id, trials.capture_id))
      .where(sql`${trials.capture_id} = any(${sql.param(batch.map(({ id }) => id))}::uuid[])`)
      .orderBy(...order);
    for (const { trial, assertions, row, failure } of rows) {
      const message = failureOf(row.failure_kind, failure)?.message;
      const paid: TrialResult = {
        capture_id: trial.capture_id,
        prompt_id: text(trial.prompt_id),
        prompt_text: text(trial.prompt_text),
        trial: trial.trial,
        errored: trial.errored,
        passed: trial.passed,
        untimed_score: trial.untimed_score,
        tool_schema_tokens: trial.tool_schema_tokens,
        assertions: assertionsIn(assertions),
        model: row.model && text(row.model),
        score: row.tool_score * row.score_factor,
        tool_score: row.tool_score,
        failure: message === undefined ? null : text(message),
        duration_ms: row.duration_ms,
        input_tokens: row.input_tokens,
        total_tokens: row.input_tokens === null ? null : row.input_tokens + (row.output_tokens ?? 0),
        usage_estimated: row.usage_estimated,
        cost_usd: usdOrNull(row.cost_pico),
        uncached_cost_usd: usdOrNull(row.uncached_cost_pico),
        model_calls: row.model_calls,
      };
      results.push(trial.replayed ? withReplayed(paid, trial.replayed) : paid);
    }
  }
  return results;
}
