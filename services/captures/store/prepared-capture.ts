import type { Cause } from '@/core/failures/cause';
import type { ToolCall } from '@/core/records/capture';
import type { RunAgent } from '@/core/runs/agent-name';
import type { SkillLoad } from '@/core/skills/loads';
import type { Block } from '@/core/storage/pack-record';
import type { ContentRow } from '@/db/schema/capture-contents';
import type { CaptureRow } from '@/db/schema/captures';
import type { TrialRow } from '@/db/schema/trials';

/** Its body is text until it has been compressed. */
export type PreparedContent<Body> = Omit<ContentRow, 'body'> & { body: Body };

/** A record with everything worked out that needs no database. */
export interface PreparedCapture<Body = Buffer> {
  row: CaptureRow;
  fingerprint: string;
  content: PreparedContent<Body> | null;
  /** A thread compresses them all. Otherwise the commit compresses those that the team lacks. */
  blocks: (Block | { hash: string; body: Buffer })[];
  trial: { run: string; agent: RunAgent; row: Omit<TrialRow, 'run_id'> } | null;
  loads: SkillLoad[];
  /** The results, in this request, of the previous call's tools, and the cause of failure if one of them failed. */
  answers: { calls: ToolCall[]; cause: Cause | null } | null;
  /** The tool calls whose results will come in a later request. */
  awaited: Pick<ToolCall, 'id' | 'name'>[];
  cause: Cause | null;
  /** The source named the session, so history does not decide it. */
  session_given: boolean;
  time_given: boolean;
  /**
   * Another id under which it may be stored: its id before it was exported without content, or the one that 0.1.0 gave
   * it.
   */
  former_id: string | null;
  /** The id that it would have without its `call_key`, under which it may be stored already. */
  unkeyed_id: string | null;
  /** It came with a personal key, and so takes the place of no capture that is labelled as somebody else's. */
  personal?: boolean;
}

/** `guesses` are the names that its project may have been given before, for want of a label. */
export type Preparation = { capture: PreparedCapture; guesses: string[] } | { reason: string };

export type StoreOutcome = { status: 'stored' | 'duplicate'; id: string } | { status: 'rejected'; reason: string };
