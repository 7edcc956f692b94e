import type { MediaKind } from './media';
export const DIALECT_NAMES = [
  'openai-chat',
  'openai-responses',
  'anthropic-messages',
  'gemini',
  'bedrock-converse',
] as const;
export type DialectName = (typeof DIALECT_NAMES)[number];

export interface Usage {
  /** All of the prompt, cache reads and writes included. */
  input_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  /** The part of `cache_write_tokens` that was kept for an hour, which costs more. */
  cache_write_1h_tokens: number;
  /** Reasoning included. */
  output_tokens: number;
  reasoning_tokens: number;
}

export type Part =
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  | { type: 'tool_call'; id: string | null; name: string; arguments: unknown }
  /** `is_error` is null in dialects that have no error flag. */
  | { type: 'tool_result'; id: string | null; name: string | null; text: string; is_error: boolean | null }
  /** Media, a tool that the provider ran itself, or anything else that is shown by its label. */
  | { type: 'other'; label: string; text: string };

export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  parts: Part[];
}

export interface ToolDefinition {
  name: string;
  /** As the request had it. */
  definition: unknown;
  /** It is deferred, and a search earlier in the conversation has loaded it. */
  loaded?: boolean;
}

export interface ModelRequest {
  model: string | null;
  /** System text first, as `system` messages. */
  messages: Message[];
  tools: ToolDefinition[];
  /** Set where the provider holds the history. */
  previous_response_id: string | null;
}

export interface ModelReply {
  id: string | null;
  model: string | null;
  /** The provider's own clock, in milliseconds since 1970. */
  created: number | null;
  parts: Part[];
  /** Null where the provider reported none. */
  usage: Usage | null;
  inner_calls?: InnerCall[];
  /** A cost that the provider itself reported. */
  cost_usd: number | null;
  error: string | null;
  stop_reason: string | null;
  /** The text is the model's refusal, in a dialect whose `stop_reason` does not tell. */
  refused?: boolean;
  /** A background reply that has not finished. */
  pending: boolean;
}

/** Sampling that a provider ran within a call and bills on its own, such as an advisor model's. */
export interface InnerCall {
  /** Null where it is the call's own model. */
  model: string | null;
  usage: Usage;
}

/** What a call's price depends on besides its model and its tokens. What is standard, or none, is left out. */
export interface Billing extends Partial<Record<MediaKind, number>> {
  /** Such as `batch`, `flex`, `priority` or `fast`. */
  service_tier?: string;
  /** Where the call had to be served, such as `us`. */
  region?: string;
  /** Searches that the provider ran itself. */
  web_searches?: number;
  file_searches?: number;
  /** The part of the cache writes that OpenAI keeps for 12 hours. */
  cache_write_12h_tokens?: number;
}

/** What pricing needs to know of one call. */
export interface Billable {
  billing?: Billing;
  /** Pricing falls back on the requested model. */
  request?: { model: string | null };
  /** Their tokens are part of `usage`. */
  inner_calls?: InnerCall[];
  model: string | null;
  provider: string | null;
  /** Milliseconds since 1970, where known. */
  timestamp: number | null;
  usage: Usage | null;
  /** From the record or the provider; it wins over every price. */
  cost_usd: number | null;
}

/** The part of a trial that was not paid for. Its capture's tokens and cost leave it out, and its run's count it. */
export interface ReplayedPart {
  calls: Billable[];
  /** Of those calls; null if one has no price. */
  cost_usd: number | null;
  uncached_cost_usd: number | null;
  /** The judge's replies that were reused. */
  verdicts: number;
  /** The whole trial was taken from a stored run, so its tools did not run. */
  reused: boolean;
}

/** One model call, read out of its dialect. `usage` and `model` have the record's overrides applied. */
export interface Exchange extends Billable {
  dialect: DialectName;
  status: number;
  request: ModelRequest;
  reply: ModelReply;
  usage_estimated: boolean;
  duration_ms: number | null;
  /** The call fetched an earlier reply again, and generated nothing. */
  polled: boolean;
  /** Set for a replayed call, whose own usage and cost are 0: what it would have been billed for. */
  if_live?: Pick<Billable, 'usage' | 'cost_usd' | 'inner_calls' | 'billing'>;
}

export interface ToolCall {
  id: string | null;
  name: string;
  arguments: unknown;
  /** Null until the result is known. */
  result: string | null;
  /** Why it failed; null if it did not. */
  error: string | null;
  duration_ms: number | null;
  duration_estimated: boolean;
  /**
   * In a trial: one of the agent's own tools, such as its shell, or a look for a skill file that is not there. It scores
   * 1 whatever came of it, since the assertions judge that.
   */
  own?: boolean;
  /** What the client calls this tool, where `name` is the built-in agent's name for it. */
  client_name?: string;
  /** The code of the last `run_code` call before it made this call, so the model has not seen its result. */
  from_code?: boolean;
}

export interface AssertionResult {
  type: string;
  /** Null where it could not be scored. */
  passed: boolean | null;
  /** One line that says what is checked, such as `tool_called: read_skill (1)`. */
  label?: string;
  expected?: string;
  actual?: string;
  /** What a reader should know of the result: that the judge's evidence was cut. */
  note?: string;
  /** The assertion's own settings: `tool`, `value`, `times` and so on. */
  [setting: string]: unknown;
}

export interface Failure {
  kind: 'provider' | 'tool' | 'assertion';
  /** One line that says what went wrong. */
  message: string;
}

export interface Scores {
  tool_score: number;
  /** What `tool_score` is multiplied by: the share of assertions passed, or 0. */
  score_factor: number;
  score: number;
  /** `score` with every tool duration taken as unknown. */
  untimed_score: number;
  /** The first cause, or null if the capture is not failing. */
  failure: Failure | null;
}

/** A model at work, as read from a record: the same shape whatever the dialect or origin. */
export interface Capture extends Scores {
  /** One for a call, several for a trial. A record with only `messages` has one, ending in its last reply. */
  exchanges: Exchange[];
  model: string | null;
  response_id: string | null;
  /** The HTTP status of the last exchange. */
  status: number;
  timestamp: number | null;
  duration_ms: number | null;
  /** Summed over the exchanges. */
  usage: Usage | null;
  usage_estimated: boolean;
  /** It comes from an agent's log or a trace, which may hold only part of each prompt. */
  from_log?: boolean;
  /** The visible text of the last reply. */
  text: string;
  /** The last exchange's request followed by its reply. */
  conversation: Message[];
  tool_calls: ToolCall[];
  assertions: AssertionResult[];
  /** What the call as a whole ended in, uncut. */
  error: string | null;
}
