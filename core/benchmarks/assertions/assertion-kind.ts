import type { InputFile } from '@/core/benchmarks/input-files';
import type { ToolCall } from '@/core/records/capture';
import type { FileChanges } from '@/core/records/file-changes';
import type { CommandResult, Sandbox } from '@/core/sandbox/sandbox';

/** A trial's folder once its agent has ended. */
export interface FolderView {
  read: Sandbox['read'];
  /** Copies a verifier's files in, and runs it. */
  verify(verifier: { run: string; files?: InputFile[] }): Promise<CommandResult>;
}

/** Something that the agent said before its last reply. */
export interface Said {
  text: string;
  /** How many of the trial's tool calls came before it. */
  after_calls: number;
  /** It is the reply to a message, so the user's next one follows. */
  ends_turn: boolean;
}

/** What is known of a finished trial. A figure that is unknown is null. */
export interface AssertionSubject {
  /** The user's messages, in order. */
  turns: string[];
  /** The visible text of the last reply. */
  text: string;
  said?: Said[];
  tool_calls: ToolCall[];
  total_tokens: number | null;
  cost_usd: number | null;
  /** Model calls. */
  steps: number;
  duration_ms: number | null;
  /** For a trial with a folder. */
  file_changes?: FileChanges;
  /** Only while that folder exists. */
  folder?: FolderView;
}

export interface JudgeRequest {
  system: string;
  prompt: string;
}

/** One model call that resolves to the reply's text. If it rejects, the assertion stays unscored. */
export type Judge = (request: JudgeRequest) => Promise<string>;

/** The judge's request outgrew its window, or its reply was cut off, filtered or refused. */
export class JudgeFailure extends Error {
  override readonly name = 'JudgeFailure';

  constructor(
    readonly kind: 'context' | 'unfinished',
    message: string,
  ) {
    super(message);
  }
}

export interface AssertionOutcome {
  /** Null where it could not be scored; `actual` then says why. */
  passed: boolean | null;
  /** What follows the type in a report, such as `read_skill (1)`. */
  summary: string;
  expected: string;
  actual: string;
  /** Set where the judge's evidence was cut. */
  note?: string;
}
