import { usageSchema } from '@/core/captures/record-schema';
import type { Usage } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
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

interface Related extends Pick<WithoutContent, 'loaded_skills' | 'skill_loads' | 'fingerprint'> {
  trial: Omit<TrialRow, 'run_id'> | null;
  run: string | null;
}

/** A line of capture JSONL that carries all that is stored of a capture whose content was not kept. */
export function usageOnlyRecord(row: CaptureRow, { trial, run, ...stated }: Related): CaptureRecord {
  const { id, tool_score, score_factor, tool_call_count, failure_kind, active_skill, mcp_server } = row;
  const usage = usageOf(row);
  const isStatable = usageSchema.safeParse(usage).success;
  const without_content: WithoutContent = {
    id,
    tool_score,
    score_factor,
    tool_call_count,
    failure_kind,
    routine: row.routine || undefined,
    programs: row.programs ?? undefined,
    active_skill,
    mcp_server,
    events: row.events ?? undefined,
    ...stated,
    untimed_score: trial?.untimed_score,
    tool_schema_tokens: trial?.tool_schema_tokens,
    replayed: trial?.replayed ?? undefined,
    usage: isStatable ? undefined : (usage ?? undefined),
    billed_calls: row.billed_calls,
    secondhand: row.indirect,
    awaiting_results: row.awaiting_results || row.answer_id !== null,
    response_key: row.response_key?.toString(),
    turn_key: row.turn_key?.toString(),
    history_key: row.history_key?.toString(),
    parent: row.parent,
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
    usage: isStatable ? usage : null,
    usage_estimated: row.usage_estimated || null,
    duration_ms: row.duration_ms,
    ttft_ms: row.ttft_ms,
    partial: row.partial || null,
    cut: row.cut || null,
    project: row.project,
    user: row.user,
    agent: row.agent,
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
