import type { Paging } from '@/core/page-of';
import type { SessionExplanation } from './explain-session';
import type { KindTokens } from './kinds';

/** One model call. A trial's capture gives several. */
export interface SessionTurn {
  /** From 1. */
  turn: number;
  capture: string;
  /** The sub-agent that made the call, which has a history of its own. */
  agent: string | null;
  timestamp: string;
  preview: string | null;
  input_tokens: number | null;
  cache_read_tokens: number | null;
  context: KindTokens;
}

export interface SessionContext {
  session: string;
  team: string;
  title: string | null;
  cost: SessionExplanation;
  turns: SessionTurn[];
  /** In captures. */
  paging: Paging;
}
