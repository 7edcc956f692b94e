import type { Step } from '@/core/captures/conversation-steps';
import type { Span } from '@/core/captures/timing';
import type { CaptureSummary } from '@/core/captures/views';
import type { Paging } from '@/core/page-of';
import type { Origin } from '@/core/records/record';
import type { Ending, SignalCounts, SignalKind } from './session';

export interface Totals {
  started_at: string;
  ended_at: string;
  calls: number;
  input_tokens: number | null;
  output_tokens: number | null;
  /** Over the priced calls; null if there is none. */
  cost_usd: number | null;
  unpriced: number;
  skills: string[];
}

interface SessionFacts extends Totals {
  session: string;
  team: string;
  /** Null where content is not kept. */
  title: string | null;
  user: string | null;
  project: string | null;
  origin: Origin;
  signals: SignalCounts;
}

/** A session as lists show it. */
export interface SessionSummary extends SessionFacts {
  turns: number;
}

export interface SessionList {
  items: SessionSummary[];
  next_cursor: string | null;
  total: number;
  /** The words of the search are so common that older sessions with them may be missing. */
  capped: boolean;
}

export interface SessionStats {
  sessions: number;
  turns: number;
  cost_usd: number | null;
  signals: Record<SignalKind, number>;
  /** How many sessions have each kind. */
  sessions_with: Record<SignalKind, number>;
}

/** What does not apply to its kind is null, and so is a text that is not kept. */
export interface SignalDetail {
  kind: SignalKind;
  capture_id: string;
  timestamp: string;
  skill: string | null;
  tool: string | null;
  /** The person's reason for declining. */
  reason: string | null;
  /** What a review found to be wrong, the person's words for it, and the model that found it. */
  correction: string | null;
  quote: string | null;
  reviewed_by: string | null;
  /** The failure that kept coming, its group, and how often it came. */
  error: string | null;
  cause: string | null;
  times: number | null;
  /** What was sent again after the cache had expired, and what that cost more. */
  tokens: number | null;
  cost_usd: number | null;
}

export interface TurnDetail extends Totals {
  number: number;
  /** The capture that has the person's message, or else the turn's first. */
  capture_id: string;
  /** The person's whole message. Null if it was not captured, or is not kept. */
  text: string | null;
  /** Since the end of the turn before. */
  idle_ms: number | null;
  tool_calls: number;
  sub_agents: number;
  /** How many calls failed, routine failures aside, and the first call of each of the first few causes. */
  failing: number;
  failures: { capture_id: string; message: string }[];
  ending: Ending;
  /** The agent's answer, or the provider's error, and the capture that has it. */
  reply: string | null;
  reply_capture_id: string | null;
  /** One for each signal, in the order of `signal_details`. */
  signals: SignalKind[];
  signal_details: SignalDetail[];
}

export interface SessionDetail extends SessionFacts {
  /** None for a benchmark's trial, or while the session has yet to be read again after an upgrade. */
  turns: TurnDetail[];
  paging: Paging;
  /** By kind of signal, the numbers of the turns that have it, on every page. */
  signal_turns: Partial<Record<SignalKind, number[]>>;
  /** The number of the turn that has the capture `at`. */
  turn_at: number | null;
}

/** One capture of a session, less what the captures before it have shown. */
export interface CallDetail {
  capture: CaptureSummary;
  /** Null where its content is not kept. */
  steps: Step[] | null;
  /** Some text was too long, and only its start is here. */
  shortened: boolean;
  timing: Span[];
  /** It failed in the way that ordinary work does. */
  routine: boolean;
}

export interface SubAgent {
  agent: string;
  /** The start of what the agent that started it asked of it. */
  brief: string | null;
  calls: number;
  cost_usd: number | null;
  /** The call that started it or, if `linked` is false, the one before it in time. Null if there is neither. */
  capture_id: string | null;
  tool_call_id: string | null;
  linked: boolean;
  /** The capture `at` is one of its calls, or of its own sub-agents'. */
  has_at: boolean;
}

export interface CallPage {
  calls: CallDetail[];
  /** Those that belong under these calls. */
  sub_agents: SubAgent[];
  paging: Paging;
}
