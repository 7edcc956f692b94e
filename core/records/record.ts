import type { AssertionResult, Billing, DialectName, Usage } from './capture';
import type { FileChanges } from './file-changes';

/** Where a capture came from. A line that names no origin is an `upload`. */
export const ORIGINS = [
  'upload',
  'gateway',
  'benchmark',
  'claude-code',
  'codex',
  'gemini-cli',
  'opencode',
  'otlp',
] as const;
export type Origin = (typeof ORIGINS)[number];

/** One model call as it crossed the wire. */
export interface ExchangeRecord {
  /** The provider's request body, or `{url, body}` (which may also carry `method`). */
  request?: unknown;
  /** The provider's response body (an object, or the text of the body or stream), or `{status, body}`. */
  response?: unknown;
  dialect?: DialectName;
  provider?: string;
  model?: string;
  /** Overrides the counts in the bodies, and what they say of a tier, a region and searches. */
  usage?: Partial<Usage> & Billing;
  usage_estimated?: boolean;
  /** Overrides every price. */
  cost_usd?: number;
  /** When the call began, in ISO 8601. */
  timestamp?: string;
  duration_ms?: number;
  /** Time to first token. */
  ttft_ms?: number;
  /** In a trial: the reply is a recorded one, and nothing was paid for it. On a trial itself: it was reused whole. */
  replayed?: boolean;
  /** With `replayed`: when the provider gave the reply. */
  recorded_at?: string;
  /** What a later trial must match to be given this reply, or to reuse this trial. */
  replay_hash?: string;
}

/** What the judge said of a trial, kept so that the same evidence need not be judged again. */
export interface JudgeReply extends Pick<ExchangeRecord, 'replayed' | 'replay_hash'> {
  text: string;
}

export interface ToolCallRecord {
  id?: string;
  name: string;
  arguments?: unknown;
  result?: unknown;
  /** A message, or just whether the call failed. Left out, the result's text decides. */
  error?: string | boolean | null;
  duration_ms?: number | null;
  duration_estimated?: boolean;
  own?: boolean;
  client_name?: string;
  from_code?: boolean;
}

/** A tool that began a trial behind `search_tools`. */
export interface DeferredTool {
  server: string;
  /** As the model would call it. */
  name: string;
  /** A search returned it. */
  found: boolean;
}

export interface SkillRef {
  name: string;
  version?: number | string;
}

/**
 * One line of capture JSONL. The gateway, every importer and the benchmark runner all yield this, the store keeps it
 * (keys it does not know included), and `export` writes it back.
 */
export interface CaptureRecord extends ExchangeRecord {
  id?: string;
  /** Marks a call that may be seen again in a later state: under one `id`, the highest revision is kept. */
  revision?: number;
  /** With `revision`: tells apart the calls to which a relay gave one `id`. */
  call_key?: string;
  origin?: Origin;
  /** The provider's id of the reply, where the bodies do not hold it. */
  response_id?: string;
  /** In place of `request` and `response`: an OpenAI-style conversation. */
  messages?: unknown[];
  /** In place of `request` and `response`: the exchanges of one trial, each priced alone. */
  calls?: ExchangeRecord[];
  team?: string;
  user?: string;
  project?: string;
  session?: string;
  tool_calls?: ToolCallRecord[];
  assertions?: AssertionResult[];
  run?: string;
  prompt?: string;
  trial?: number;
  skills?: SkillRef[];
  /** From an agent's log: see `Checkout`. */
  checkout?: unknown;
  /** From an agent's log: see `LogNotes`. */
  log_notes?: unknown;
  /** Text that names its run's agent, or in real traffic the sub-agent that made the call. Lines from elsewhere may hold anything under these keys. */
  agent?: unknown;
  agent_version?: unknown;
  deferred_tools?: DeferredTool[];
  /** The reply of an agent that is a program, which need not be its model's last. */
  reply_text?: string;
  /** That program's replies to the messages before the last, each with the number of tool calls made by then. */
  earlier_replies?: { text: string; after_calls: number }[];
  file_changes?: FileChanges;
  judge_replies?: JudgeReply[];
  /** What a trial's replayed calls would have cost. Like `cost_usd`, it overrides every price. */
  replayed_cost_usd?: number;
  /** Why the provider or the judge could not serve this trial. It stays out of its run's scores. */
  errored?: string;
  /** A failure that the bodies do not show, such as running out of `max_iterations`. Scores as a provider error. */
  error?: string;
  /** The reply broke off: the client hung up or the connection dropped. */
  partial?: boolean;
  /** A body was over the size limit, and only its start was kept. */
  cut?: boolean;
  /** Written by `export` for a capture whose content was not kept: the scores that its bodies would have given. */
  without_content?: unknown;
  /** Written by `export`: what people noted on the capture. */
  annotations?: unknown;
  /** Keys that Skillgauge filled in. They play no part in telling whether two lines are the same capture. */
  inferred?: string[];
}

/** An agent's log or a trace tells of a call after the fact, where the gateway saw it happen. */
export function isLog(origin: Origin): boolean {
  return origin !== 'upload' && origin !== 'gateway' && origin !== 'benchmark';
}

/** A trial or a list of messages is a conversation from its start, where a single call repeats the calls before it. */
export function isWhole({ calls, messages, response }: CaptureRecord): boolean {
  return calls !== undefined || (messages !== undefined && response === undefined);
}

/** The record under labels that were given apart from it, such as those of its whole import. */
export function withLabels(
  record: CaptureRecord,
  labels: Partial<Record<'project' | 'user', string | null>>,
): CaptureRecord {
  let labelled = record;
  for (const key of ['project', 'user'] as const) {
    const label = labels[key];
    if (!label || record[key] === label) continue;
    // A label that the line itself lacks must not make a second import of it look new.
    const inferred = record[key] === undefined ? [...(labelled.inferred ?? []), key] : labelled.inferred;
    labelled = { ...labelled, [key]: label, inferred };
  }
  return labelled;
}
