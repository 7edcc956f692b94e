import type { Cause } from '@/core/failures/cause';
import type { Billable, Failure, Usage } from '@/core/records/capture';
import type { CaptureEvent } from '@/core/records/events';

export const SIGNAL_KINDS = ['corrected', 'interrupted', 'declined', 'stuck', 'compacted', 'cache_expired'] as const;

export type SignalKind = (typeof SIGNAL_KINDS)[number];

export type SignalCounts = Partial<Record<SignalKind, number>>;

/** `unfinished`: the agent's last call asked for tools, or there was no call. */
export type Ending = 'answered' | 'interrupted' | 'declined' | 'error' | 'unfinished';

/** One capture of a session, as far as its turns and signals depend on it. None of this needs its content. */
export interface SessionCall extends Pick<Billable, 'model' | 'provider' | 'billing'> {
  id: string;
  timestamp: Date;
  duration_ms: number | null;
  /** The sub-agent that made it; null in the main conversation. */
  agent: string | null;
  /** The call whose reply its request repeats, if that was captured. */
  parent_id: string | null;
  events: CaptureEvent[] | null;
  usage: Usage | null;
  tool_call_count: number;
  partial: boolean;
  /** The provider's HTTP status. */
  status: number;
  failure_kind: Failure['kind'] | null;
  routine: boolean;
  programs: string[] | null;
  cause: Cause | null;
  active_skill: string | null;
  mcp_server: string | null;
  /** The capture itself shows no skill, or no server, so that of an earlier call applies. */
  carries_skill: boolean;
  carries_server: boolean;
}

/** Where an event is stored. Its text has the same index in the capture's `event_texts`. */
export interface EventPlace<Call = SessionCall> {
  call: Call;
  index: number;
}

export interface Signal<Call = SessionCall> {
  kind: SignalKind;
  /** The capture that tells of it. */
  call: Call;
  /** The index of its event in that capture, if it has one. */
  index?: number;
  /** The tool that was declined, or that kept failing. */
  tool?: string | null;
  /** The skill that was at work. */
  skill?: string | null;
  /** How often the same failure came. */
  times?: number;
  /** What had to be sent again since the cache had expired, and what that cost more. */
  tokens?: number;
  cost_pico?: bigint | null;
}

/** A person's message, and all that the agent and its sub-agents did about it. */
export interface Turn<Call = SessionCall> {
  /** Null where the message was not captured, as in a sub-agent's log that came without its session. */
  prompt: EventPlace<Call> | null;
  /** In order of time. Empty if the person went on before the agent had begun. */
  calls: Call[];
  signals: Signal<Call>[];
}
