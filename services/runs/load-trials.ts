import { and, asc, eq, getTableColumns, sql } from 'drizzle-orm';
import { batchesOf } from '@/core/batches';
import type { TrialResult } from '@/core/runs/trial-result';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { trials } from '@/db/schema/trials';
import { failureOf, usdOrNull } from '@/services/captures/query/summary';

const READ_AT_ONCE = 5000;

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
      results.push({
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
      });
    }
  }
  return results;
}
