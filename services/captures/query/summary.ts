import { eq, type SQL } from 'drizzle-orm';
import type { CaptureSummary } from '@/core/captures/views';
import { toUsd } from '@/core/prices/money';
import type { Failure } from '@/core/records/capture';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { type CaptureRow, captures } from '@/db/schema/captures';
import { timeOrder } from './cursor';

const FAILURE_WITHOUT_CONTENT: Record<Failure['kind'], string> = {
  provider: 'The provider returned an error',
  tool: 'A tool call failed',
  assertion: 'An assertion failed',
};

export function usdOrNull(pico: bigint | null): number | null {
  return pico === null ? null : toUsd(pico);
}

export function failureOf(kind: Failure['kind'] | null, message: string | null): Failure | null {
  return kind && { kind, message: message ?? FAILURE_WITHOUT_CONTENT[kind] };
}

export function summaryOf(row: CaptureRow, preview: string | null, failure: string | null): CaptureSummary {
  return {
    id: row.id,
    source_id: row.source_id,
    timestamp: row.timestamp.toISOString(),
    origin: row.origin,
    team: row.team,
    project: row.project,
    user: row.user,
    session: row.session,
    run_id: row.run_id,
    model: row.model,
    requested_model: row.requested_model,
    status: row.status,
    duration_ms: row.duration_ms,
    ttft_ms: row.ttft_ms,
    input_tokens: row.input_tokens,
    cache_read_tokens: row.cache_read_tokens,
    cache_write_tokens: row.cache_write_tokens,
    output_tokens: row.output_tokens,
    reasoning_tokens: row.reasoning_tokens,
    usage_estimated: row.usage_estimated,
    cost_usd: usdOrNull(row.cost_pico),
    tool_score: row.tool_score,
    score: row.tool_score * row.score_factor,
    failing: row.failure_kind !== null,
    routine: row.routine,
    failure: failureOf(row.failure_kind, failure),
    partial: row.partial,
    cut: row.cut,
    tool_call_count: row.tool_call_count,
    preview,
  };
}

/** The newest captures that match, as lists show them. */
export async function newestSummaries(where: SQL | undefined, limit: number): Promise<CaptureSummary[]> {
  const found = await db()
    .select({ row: captures, preview: captureContents.preview, failure: captureContents.failure })
    .from(captures)
    .leftJoin(captureContents, eq(captureContents.capture_id, captures.id))
    .where(where)
    .orderBy(timeOrder('<'))
    .limit(limit);
  return found.map(({ row, preview, failure }) => summaryOf(row, preview, failure));
}
