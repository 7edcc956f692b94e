import type { ToolCall } from '@/core/capture/capture';
import type { TurnKeys } from '@/core/capture/turn-keys';
import type { Cause } from '@/core/failures/cause';
import type { RunAgent } from '@/core/format/agent';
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
  content: PreparedContent<Body> | null;
  blocks: Block[];
  /** `prompt_named` is false where the prompt's id was made from its words. */
  trial: { run: string; agent: RunAgent; prompt_named: boolean; row: Omit<TrialRow, 'run_id'> } | null;
  loads: SkillLoad[];
  /** How to find the call before this one in its conversation, and what this one has to tell it. */
  parent: (NonNullable<TurnKeys['parent']> & { answers: ToolCall[]; cause: Cause | null }) | null;
  /** The calls whose results a later request is to bring. */
  awaited: Pick<ToolCall, 'id' | 'name'>[];
  cause: Cause | null;
  /** The source named the session, so history does not decide it. */
  session_given: boolean;
  time_given: boolean;
  /** The id that it had before an export that could not carry its content. */
  former_id: string | null;
  /** The id that it would have without its `call_key`, under which it may be stored already. */
  unkeyed_id: string | null;
}

export type Preparation<Body = Buffer> = PreparedCapture<Body> | { reason: string };

export type StoreOutcome = { status: 'stored' | 'duplicate'; id: string } | { status: 'rejected'; reason: string };
