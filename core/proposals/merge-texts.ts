import { diff3Merge } from 'node-diff3';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { withPlainNewlines } from '@/core/text';
import { fileText } from './file-changes';
import type { Conflict } from './proposal';

/** A file as a proposal found it, as it is now, and as the proposal would have it. */
type ThreeTexts = Record<'base' | 'current' | 'proposed', string>;

interface Merge {
  /** With plain newlines, and with markers around each conflict. */
  text: string;
  conflicts: Conflict[];
}

const MARKERS = { current: '<<<<<<< current version', middle: '=======', proposed: '>>>>>>> proposal' };

function linesOf(text: string): string[] {
  return withPlainNewlines(text).replace(/\n$/, '').split('\n');
}

/** The side that differs from the base; undefined if both do, each in its own way. */
function changedSide<Value>(base: Value, current: Value, proposed: Value): Value | undefined {
  if (current === base) return proposed;
  return proposed === base || proposed === current ? current : undefined;
}

/** diff3 takes changes of neighbouring lines for a conflict. They are none if no line was added, removed or moved. */
function lineForLine(base: string[], current: string[], proposed: string[]): string[] | null {
  const isInPlace = (side: string[]): boolean =>
    side.length === base.length && side.every((line, at) => line === base[at] || !base.includes(line));
  if (!isInPlace(current) || !isInPlace(proposed)) return null;
  const lines = base.map((line, at) => changedSide(line, current[at], proposed[at]));
  return lines.every((line) => line !== undefined) ? lines : null;
}

/** A three-way merge by lines. Line endings play no part, and the final newline is merged like a line of its own. */
export function mergeTexts({ base, current, proposed }: ThreeTexts, file: string = SKILL_FILE): Merge {
  const blocks: string[][] = [];
  const conflicts: Conflict[] = [];
  for (const { ok, conflict } of diff3Merge(linesOf(current), linesOf(base), linesOf(proposed))) {
    const merged = conflict ? lineForLine(conflict.o, conflict.a, conflict.b) : ok;
    if (merged) blocks.push(merged);
    else if (conflict) {
      const { o, a, b, aIndex } = conflict;
      conflicts.push({ file, line: aIndex + 1, base: o.join('\n'), current: a.join('\n'), proposed: b.join('\n') });
      blocks.push([MARKERS.current], a, [MARKERS.middle], b, [MARKERS.proposed]);
    }
  }
  const endsInNewline = changedSide(base.endsWith('\n'), current.endsWith('\n'), proposed.endsWith('\n'));
  return { text: blocks.flat().join('\n') + (endsInNewline ? '\n' : ''), conflicts };
}

export interface FolderMerge {
  /** Of the files that the proposal changes, by path. */
  texts: Map<string, string>;
  conflicts: Conflict[];
}

/** Moves a proposal's texts from its base onto the current version, file by file. `shown` may mask each text first. */
export function mergeFiles(
  versions: Record<'base' | 'current', SkillSnapshot>,
  texts: Iterable<[path: string, text: string]>,
  shown: (text: string) => string = (text) => text,
): FolderMerge {
  const merged: FolderMerge = { texts: new Map(), conflicts: [] };
  for (const [file, proposed] of texts) {
    const [base, current] = [fileText(versions.base, file), fileText(versions.current, file)];
    const three = { base: shown(base ?? ''), current: shown(current ?? ''), proposed: shown(proposed) };
    const { text, conflicts } = base === current ? { text: three.proposed, conflicts: [] } : mergeTexts(three, file);
    merged.texts.set(file, text);
    merged.conflicts.push(...conflicts);
  }
  return merged;
}

/** The number of the first line that is a conflict's marker, or null. Alone, `=======` may be Markdown's underline. */
export function markerLine(text: string): number | null {
  const at = linesOf(text).findIndex((line) => [MARKERS.current, MARKERS.proposed].includes(line.trim()));
  return at < 0 ? null : at + 1;
}
