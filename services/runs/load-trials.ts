import { and, asc, eq } from 'drizzle-orm';
import type { TrialResult } from '@/core/benchmark/trial-result';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { trials } from '@/db/schema/trials';
import { failureOf, usdOrNull } from '@/services/captures/query/summary';

/** The stored trials of a run that the caller has already been allowed to read, in order of time. */
export async function loadTrials(runId: string, promptId?: string): Promise<TrialResult[]> {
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
    .where(and(eq(trials.run_id, runId), promptId === undefined ? undefined : eq(trials.prompt_id, promptId)))
    .orderBy(asc(captures.timestamp), asc(trials.prompt_id), asc(trials.trial));

  return rows.map(({ trial, row, failure }) => {
    const { run_id: _run, skills: _skills, ...own } = trial;
    return {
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
    };
  });
}
