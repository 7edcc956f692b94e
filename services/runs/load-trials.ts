import { and, asc, eq, inArray } from 'drizzle-orm';
import type { TrialResult } from '@/core/benchmark/trial-result';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { trials } from '@/db/schema/trials';
import { failureOf, usdOrNull } from '@/services/captures/query/summary';

/** The stored trials of runs that the caller has already been allowed to read, by run id, in order of time. */
export async function loadTrials(runIds: string[], promptId?: string): Promise<Map<string, TrialResult[]>> {
  const { model, tool_score, score_factor, duration_ms, input_tokens, output_tokens, usage_estimated } = captures;
  const { cost_pico, uncached_cost_pico, failure_kind } = captures;
  const rows = await db()
    .select({
      trial: trials,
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
    .where(and(inArray(trials.run_id, runIds), promptId === undefined ? undefined : eq(trials.prompt_id, promptId)))
    .orderBy(asc(captures.timestamp), asc(trials.prompt_id), asc(trials.trial));

  const results = new Map(runIds.map((id): [string, TrialResult[]] => [id, []]));
  for (const { trial, row, failure } of rows) {
    const { run_id, skills: _skills, ...own } = trial;
    results.get(run_id)?.push({
      ...own,
      model: row.model,
      score: row.tool_score * row.score_factor,
      tool_score: row.tool_score,
      failure: failureOf(row.failure_kind, failure)?.message ?? null,
      duration_ms: row.duration_ms,
      input_tokens: row.input_tokens,
      total_tokens: row.input_tokens === null ? null : row.input_tokens + (row.output_tokens ?? 0),
      usage_estimated: row.usage_estimated,
      cost_usd: usdOrNull(row.cost_pico),
      uncached_cost_usd: usdOrNull(row.uncached_cost_pico),
    });
  }
  return results;
}
