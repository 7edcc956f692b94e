import type { Usage } from '@/core/capture/capture';
import type { CaptureRecord } from '@/core/capture/record';
import type { WithoutContent } from '@/core/storage/without-content';
import type { CaptureRow } from '@/db/schema/captures';
import type { TrialRow } from '@/db/schema/trials';

export function usageOf(row: Pick<CaptureRow, keyof Usage>): Usage | null {
  if (row.input_tokens === null) return null;
  return {
    input_tokens: row.input_tokens,
    cache_read_tokens: row.cache_read_tokens ?? 0,
    cache_write_tokens: row.cache_write_tokens ?? 0,
    cache_write_1h_tokens: row.cache_write_1h_tokens ?? 0,
    output_tokens: row.output_tokens ?? 0,
    reasoning_tokens: row.reasoning_tokens ?? 0,
  };
}

/** Calls that differ in their tier, region or searches cannot be priced from their sum, so each is written out. */
function billedUsage(row: CaptureRow): Pick<CaptureRecord, 'usage' | 'calls'> {
  const [usage, billed] = [usageOf(row) ?? undefined, row.billed_calls ?? []];
  if (billed.length < 2 || !billed.some(({ billing }) => billing))
    return { usage: usage && { ...usage, ...billed[0]?.billing } };
  const calls = billed.map((call) => ({
    request: { model: call.request?.model ?? undefined },
    response: { status: row.status, body: {} },
    provider: call.provider ?? undefined,
    model: call.model ?? undefined,
    usage: call.usage ? { ...call.usage, ...call.billing } : undefined,
  }));
  return { usage, calls };
}

/** A line of capture JSONL that carries all that is stored of a capture whose content was not kept. */
export function usageOnlyRecord(row: CaptureRow, trial: TrialRow | null, run: string | null): CaptureRecord {
  const { id, tool_score, score_factor, tool_call_count, failure_kind, active_skill, mcp_server } = row;
  const without_content: WithoutContent = {
    id,
    tool_score,
    score_factor,
    tool_call_count,
    failure_kind,
    active_skill,
    mcp_server,
  };
  const fields = {
    id: row.source_id,
    revision: row.revision,
    origin: row.origin,
    dialect: 'openai-chat',
    request: { model: row.requested_model ?? undefined },
    response: { status: row.status, body: {} },
    provider: row.provider,
    model: row.model,
    ...billedUsage(row),
    usage_estimated: row.usage_estimated || null,
    duration_ms: row.duration_ms,
    ttft_ms: row.ttft_ms,
    partial: row.partial || null,
    cut: row.cut || null,
    project: row.project,
    user: row.user,
    run,
    prompt: trial?.prompt_id,
    trial: trial?.trial,
    skills: trial?.skills,
    assertions: trial?.assertions,
    errored: trial?.errored ? 'The trial could not be served.' : null,
    without_content,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== undefined));
}
