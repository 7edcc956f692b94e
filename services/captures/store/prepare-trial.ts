import { defaultPromptId } from '@/core/benchmarks/prompt-schema';
import { asIfLive } from '@/core/captures/read-trial';
import { firstPrompt } from '@/core/captures/user-prompts';
import { splitContext } from '@/core/context/split-context';
import { storableLabel } from '@/core/label';
import { classifyFailure } from '@/core/models/provider-failure';
import type { Capture, ReplayedPart } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import type { WithoutContent } from '@/core/storage/without-content';
import { storableJson } from '@/core/text';
import type { CaptureRow } from '@/db/schema/captures';
import type { PreparedCapture } from './prepared-capture';

const LONGEST_PROMPT_TEXT = 2000;

function toolSchemaTokens(capture: Capture): number | null {
  if (!capture.usage) return null;
  const blocks = splitContext({ ...capture, exchanges: asIfLive(capture.exchanges) });
  return blocks.reduce((sum, { kind, tokens }) => (kind === 'tool_schema' ? sum + tokens : sum), 0);
}

function labelOf(value: unknown): string | null {
  return typeof value === 'string' && value !== '' ? storableLabel(value) : null;
}

/**
 * Whether the provider failed to serve a trial. Our own trials say so. For an imported one, the last response decides.
 */
function isErrored(record: CaptureRecord, { status, exchanges }: Capture): boolean {
  if (record.errored !== undefined) return true;
  const error = exchanges.at(-1)?.reply.error ?? null;
  if (record.origin === 'benchmark' || (status < 400 && !/overloaded|server.error|rate.limit/i.test(error ?? '')))
    return false;
  return ['transient', 'fatal'].includes(classifyFailure(status, error ?? ''));
}

/** The row of `trials`, and the run's name and agent, for a record that belongs to a run. */
export function prepareTrial(
  record: CaptureRecord,
  capture: Capture,
  row: CaptureRow,
  usageOnly: WithoutContent | undefined,
  replayed: ReplayedPart | null,
): PreparedCapture['trial'] {
  if (!record.run) return null;
  const text = firstPrompt(capture.conversation);
  const errored = isErrored(record, capture);
  return {
    run: storableLabel(record.run),
    agent: { agent: labelOf(record.agent), agent_version: labelOf(record.agent_version) },
    row: storableJson({
      capture_id: row.id,
      prompt_id: record.prompt ?? defaultPromptId([text]),
      prompt_text: text.slice(0, LONGEST_PROMPT_TEXT),
      trial: record.trial ?? 1,
      errored,
      passed: row.score_factor === 1 && !errored,
      untimed_score: usageOnly ? (usageOnly.untimed_score ?? row.tool_score * row.score_factor) : capture.untimed_score,
      tool_schema_tokens: usageOnly ? (usageOnly.tool_schema_tokens ?? null) : toolSchemaTokens(capture),
      assertions: capture.assertions,
      skills: record.skills ?? [],
      replayed,
    }),
  };
}
