import type { JsonObject } from '@/core/json';
import type { DialectName, Exchange } from '@/core/records/capture';
import type { ExchangeRecord } from '@/core/records/record';

export interface ModelTool {
  name: string;
  description: string;
  /** JSON Schema, ready to send to a provider. */
  input_schema: JsonObject;
}

interface ToolAnswer {
  id: string | null;
  name: string;
  text: string;
  is_error: boolean;
}

/** A reply goes back exactly as the provider wrote it, so that reasoning items and signatures survive a tool turn. */
export type Turn =
  | { role: 'user'; text: string }
  | { role: 'assistant'; items: unknown[] }
  /** `loaded` names the deferred tools that a search among these calls has found. */
  | { role: 'tool'; answers: ToolAnswer[]; loaded?: string[] };

export const REASONING_EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type ReasoningEffort = (typeof REASONING_EFFORTS)[number];

/** For older models, whose thinking is set in tokens. These are within the range of both Claude and Gemini. */
export const THINKING_BUDGETS: Record<ReasoningEffort, number> = {
  none: 0,
  minimal: 1024,
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 24_576,
  max: 24_576,
};

export interface ModelCall {
  system: string | null;
  turns: readonly Turn[];
  tools: readonly ModelTool[];
  /** Every tool that a search can load, the same in each call. Those that are loaded are in `tools` too. */
  deferred?: readonly ModelTool[];
  /** The name of a tool that the model has to call. Some models cannot be made to, so the prompt must ask as well. */
  force_tool?: string;
  temperature?: number;
  max_output_tokens?: number;
  reasoning_effort?: ReasoningEffort;
}

/** A request that an agent's own program wrote. It is signed, and sent as it is. */
export interface ClientRequest {
  dialect: DialectName;
  /** With its API version and query, such as `/v1/messages?beta=true`. */
  path: string;
  /** Without credentials. */
  headers: Record<string, string>;
  body: JsonObject;
  /** It asks another model than the run's, or only counts tokens, so its failure says nothing of other calls. */
  incidental: boolean;
}

export interface ModelFailure {
  /**
   * `context`: the conversation outgrew the model, which is the agent's own doing. `filtered`: the provider's filter
   * blocked the prompt or the reply. `unserved`: no answer after every retry.
   * `fatal`: no other call would fare better, as with a wrong key or an unknown model.
   */
  kind: 'context' | 'filtered' | 'unserved' | 'fatal';
  message: string;
}

export interface ModelAnswer {
  /** The last attempt as it crossed the wire, without credentials. */
  record: ExchangeRecord;
  exchange: Exchange;
  /** What to append to the conversation. */
  turn: Turn;
  failure: ModelFailure | null;
  /** The model could not be made to call `force_tool`, and was free to answer in words. */
  unforced?: boolean;
  /** How long a rate limit held the call back, which is no part of the model's own time. */
  waited_ms?: number;
  /** How much sooner a replayed answer came than it did live. The trial's time includes this. */
  skipped_ms?: number;
  /** For a `ClientRequest`: what to answer the client with. */
  response?: { status: number; content_type: string; text: string };
}

export interface ModelClient {
  /** The model as the user named it. */
  model: string;
  /** A provider's refusal is a `failure`. It rejects only when `signal` aborts or a spending cap stops it. */
  call(call: ModelCall | ClientRequest, signal?: AbortSignal): Promise<ModelAnswer>;
}

/** The call that reminds a model of `force_tool`, if it was free to answer in words and did. */
export function reminderAfter(call: ModelCall, { unforced, exchange, turn }: ModelAnswer): ModelCall | null {
  if (!unforced || exchange.reply.parts.some(({ type }) => type === 'tool_call')) return null;
  const reminder: Turn = { role: 'user', text: `Give your answer as one call of ${call.force_tool}.` };
  return { ...call, turns: [...call.turns, turn, reminder] };
}
