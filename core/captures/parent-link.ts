import { z } from 'zod';
import { isRoutine, worstFailure } from '@/core/clients/diagnose';
import { unansweredCall } from '@/core/clients/profiles';
import type { ToolCall } from '@/core/records/capture';
import { keySchema } from '@/core/records/events';
import { isEmpty } from './score';

/** A tool call of each outcome that scores or counts differently. */
const OUTCOMES = {
  missing: { result: null, error: null },
  failed: { result: 'failed', error: 'failed' },
  routine: { result: 'failed', error: 'failed' },
  empty: { result: '', error: null },
  ok: { result: 'ok', error: null },
} as const;

type Outcome = keyof typeof OUTCOMES;

/** How a request finds the reply before it, and what it tells of that reply's tool calls. It holds no content. */
export const parentLinkSchema = z.object({
  keys: z.array(keySchema),
  /** The key is a reply's `response_key`, where others are a `turn_key`. */
  by_response: z.boolean(),
  /** The key is that of a reply's `brief` event: this is a sub-agent's first request. */
  by_brief: z.literal(true).optional(),
  history_key: keySchema.nullable(),
  results: z.array(z.enum(Object.keys(OUTCOMES) as Outcome[])),
  /** The source named the session, so history does not decide it. */
  session_given: z.boolean(),
  time_given: z.boolean(),
});

export type ParentLink = z.infer<typeof parentLinkSchema>;

export function outcomeOf(call: ToolCall): Outcome {
  if (call.error !== null) return isRoutine(worstFailure([call])?.category) ? 'routine' : 'failed';
  return call.result === null ? 'missing' : isEmpty(call) ? 'empty' : 'ok';
}

/** Calls that score as those of these outcomes did. */
export function callsWith(results: Outcome[]): ToolCall[] {
  return results.map((outcome) => ({ ...unansweredCall(null, '', null), ...OUTCOMES[outcome] }));
}
