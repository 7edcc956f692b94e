export interface DiffSegment {
  text: string;
  /** These words differ from the line's counterpart. */
  changed: boolean;
}

export interface DiffLine {
  kind: 'context' | 'removed' | 'added';
  old_line: number | null;
  new_line: number | null;
  /** Joined, they are the line without its ending. */
  segments: DiffSegment[];
}

export interface DiffHunk {
  /** Such as `@@ -3,7 +3,8 @@`. */
  header: string;
  lines: DiffLine[];
}

export interface FileDiff {
  path: string;
  status: 'added' | 'removed' | 'changed';
  /** Not text, so it has no hunks. */
  binary: boolean;
  /** Set only if that changed: whether the file is now executable. */
  executable?: boolean;
  added: number;
  removed: number;
  hunks: DiffHunk[];
}

export interface SkillDiff {
  /** SKILL.md first. A file that differs only in its line endings or byte order mark is left out. */
  files: FileDiff[];
  added: number;
  removed: number;
}

export function describeModeChange({ executable }: FileDiff): string | null {
  if (executable === undefined) return null;
  return executable ? 'now executable' : 'no longer executable';
}
