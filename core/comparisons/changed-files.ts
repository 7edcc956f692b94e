import { formatBytes, formatCount, plural } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import type { ChangedFileView, FileChangesView } from '@/core/records/file-changes';
import { bothSides, SIDES, type Sides } from '@/core/runs/sides';
import { diffText, type MarkBudget } from '@/core/skills/diff-text';
import type { FileDiff } from '@/core/skills/skill-diff';

/** One trial's change of a file. Where its earlier text was not kept, all of its new text shows. */
export function diffOfChange({ path, change, before, after }: ChangedFileView, budget: MarkBudget): FileDiff {
  if (change === 'deleted') return diffText(path, before ?? null, undefined, budget);
  return diffText(path, change === 'added' ? undefined : (before ?? ''), after ?? null, budget);
}

function whyNotKept(size: number): string {
  if (size > LIMITS.keptFileBytes)
    return `Its content was not kept, since it is over the limit of ${formatBytes(LIMITS.keptFileBytes)} for a file.`;
  return `Its content was not kept: the trial’s files were over ${formatBytes(LIMITS.keptFilesBytes)} in all, or it is not text and held a secret.`;
}

/** Its size, and whatever its diff cannot show. */
export function describeFile({ change, size, link, executable, before, after, sha256 }: ChangedFileView): string {
  if (link !== undefined) return `A symbolic link to ${link}`;
  const facts = `${formatBytes(size)}${executable ? ', executable' : ''}.`;
  if (change === 'deleted')
    return before === undefined
      ? `${facts} It was not text, or was over the limit, so its content was not kept.`
      : facts;
  if (sha256 === null) return `${facts} ${whyNotKept(size)}`;
  if (after === undefined) return `${facts} Not a text file.`;
  if (change === 'added') return facts;
  if (before === undefined) return `${facts} Its earlier content was not kept, so all of it shows as new.`;
  return before === after ? `${facts} Its text is the same.` : facts;
}

export function describeOmitted({ files, omitted }: FileChangesView): string | null {
  if (omitted === 0) return null;
  return `${plural(omitted, 'more file')} changed. Only the first ${formatCount(files.length)} are kept.`;
}

export interface FilePair extends Sides<ChangedFileView | undefined> {
  path: string;
  /** A side's name if that alone changed the file. `unknown` if a side's content was not kept, or may be unlisted. */
  outcome: 'different' | 'baseline' | 'candidate' | 'unknown' | 'same';
}

const URGENCY: FilePair['outcome'][] = ['different', 'baseline', 'candidate', 'unknown', 'same'];

function outcomeOf(
  { baseline, candidate }: Sides<ChangedFileView | undefined>,
  changes: Sides<FileChangesView | null>,
): FilePair['outcome'] {
  if (!baseline) return changes.baseline?.omitted === 0 ? 'candidate' : 'unknown';
  if (!candidate) return changes.candidate?.omitted === 0 ? 'baseline' : 'unknown';
  if (baseline.change === 'deleted' || candidate.change === 'deleted')
    return baseline.change === candidate.change ? 'same' : 'different';
  if (baseline.link !== undefined || candidate.link !== undefined)
    return baseline.link === candidate.link ? 'same' : 'different';
  if (!baseline.executable !== !candidate.executable) return 'different';
  if (baseline.sha256 === null || candidate.sha256 === null)
    return baseline.size === candidate.size ? 'unknown' : 'different';
  return baseline.sha256 === candidate.sha256 ? 'same' : 'different';
}

/** Every file that either of two trials changed, those that differ first. Null for a side whose files are not known. */
export function pairFiles(changes: Sides<FileChangesView | null>): FilePair[] {
  const byPath = bothSides((side) => new Map(changes[side]?.files.map((file) => [file.path, file])));
  return [...new Set(SIDES.flatMap((side) => [...byPath[side].keys()]))]
    .map((path): FilePair => {
      const files = bothSides((side) => byPath[side].get(path));
      return { path, ...files, outcome: outcomeOf(files, changes) };
    })
    .sort((a, b) => URGENCY.indexOf(a.outcome) - URGENCY.indexOf(b.outcome));
}

/** From the baseline's file to the candidate's where they differ, else the change that was made to it. */
export function diffOfPair({ path, baseline, candidate, outcome }: FilePair, budget: MarkBudget): FileDiff {
  if (!baseline || !candidate || outcome !== 'different')
    return diffOfChange((candidate ?? baseline) as ChangedFileView, budget);
  const text = ({ change, after }: ChangedFileView): string | null => (change === 'deleted' ? '' : (after ?? null));
  return diffText(path, text(baseline), text(candidate), budget);
}
