import type { AssertionResult, Billing, DialectName, Failure, Message, ToolCall, Usage } from '@/core/records/capture';
import type { FileChangesView } from '@/core/records/file-changes';
import type { CaptureRecord, Origin } from '@/core/records/record';
import type { Annotation } from './annotation';
import type { Span } from './timing';

export type TokenCounts = Record<Exclude<keyof Usage, 'cache_write_1h_tokens'>, number | null>;

/** A capture as lists show it. */
export interface CaptureSummary extends TokenCounts {
  id: string;
  source_id: string | null;
  timestamp: string;
  origin: Origin;
  team: string;
  project: string | null;
  user: string | null;
  session: string;
  run_id: string | null;
  model: string | null;
  /** Given where the reply names another model or, as with most errors, none. */
  requested_model: string | null;
  status: number;
  duration_ms: number | null;
  ttft_ms: number | null;
  usage_estimated: boolean;
  cost_usd: number | null;
  tool_score: number;
  score: number;
  failing: boolean;
  /** Its failure is ordinary work, such as a red test. */
  routine: boolean;
  failure: Failure | null;
  partial: boolean;
  cut: boolean;
  tool_call_count: number;
  /** The start of the newest prompt; null for a team that keeps usage only. */
  preview: string | null;
}

export const CONTEXT_KINDS = [
  'system',
  'skill_listing',
  'skill',
  'tool_schema',
  'history',
  'tool_result',
  'user',
  'unrecorded',
] as const;

export interface ContextBlock {
  kind: (typeof CONTEXT_KINDS)[number];
  name: string;
  tokens: number;
  /** For a tool's schema, the MCP server that its name shows. */
  server?: string;
}

/** What a trial did in its folder, without its model calls. */
export interface TrialWork {
  commands: ToolCall[];
  /** Each call of `run_code`, followed by those that it made. Of their results, only the start. */
  code_calls: ToolCall[];
  /** Null for a capture that had no folder, or whose content is not kept. */
  file_changes: FileChangesView | null;
}

/** A capture in full. */
export interface CaptureDetail extends CaptureSummary, Pick<TrialWork, 'file_changes'> {
  /** Those of its run. */
  agent: string | null;
  agent_version: string | null;
  billing: Billing;
  /** Which prices it lacks, in words. */
  unpriced_reasons: string[];
  dialect: DialectName | null;
  prompt: string | null;
  trial: number | null;
  /** A trial's model calls that were given a recorded reply. Its tokens and cost leave them out. */
  replayed_calls: number;
  text: string;
  /** The provider's error in full, of which `failure` has the start. */
  error: string | null;
  conversation: Message[];
  tool_calls: ToolCall[];
  assertions: AssertionResult[];
  context: ContextBlock[];
  timing: Span[];
  annotations: Annotation[];
  /** The id of its failure group. */
  cause: string | null;
  /** The reader administers its team. */
  deletable: boolean;
  /** It has no content, and is as old as those that lost theirs to the team's retention period. */
  content_expired: boolean;
  /** The stored line, secrets masked; null where content is not kept. */
  record: CaptureRecord | null;
}

/** What the live tail answers. */
export interface Arrivals {
  items: CaptureSummary[];
  /** More arrived than `items` can hold, or `since` is too long ago to tell: list the captures afresh. */
  overflowed: boolean;
  next_since: string;
}

export const COST_GROUPS = ['team', 'model', 'day', 'project', 'user', 'origin', 'skill', 'server', 'traffic'] as const;
export type CostGroup = (typeof COST_GROUPS)[number];

export interface CostTotal extends Record<keyof TokenCounts, number> {
  captures: number;
  /** The sum over priced captures; null if there are unpriced ones and no others. */
  cost_usd: number | null;
  unpriced: number;
  estimated: number;
}

export type CostRow = CostTotal & Partial<Record<CostGroup, string | null>>;

export interface CostReport {
  rows: CostRow[];
  total: CostTotal;
}
