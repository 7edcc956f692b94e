import { changedFiles } from './changed-files';
import { diffText, markBudget } from './diff-text';
import type { SkillSnapshot } from './skill';
import type { FileDiff, SkillDiff } from './skill-diff';
import { textOf } from './skill-file';

/** What changed between two versions, for people to read. */
export function diffSkills(from: SkillSnapshot, to: SkillSnapshot): SkillDiff {
  const budget = markBudget();
  const files = changedFiles(from, to)
    .map(
      ({ path, before, after, executable }): FileDiff => ({
        ...diffText(path, before && textOf(before), after && textOf(after), budget),
        executable,
      }),
    )
    .filter(
      ({ status, binary, hunks, executable }) =>
        status !== 'changed' || binary || executable !== undefined || hunks.length > 0,
    );
  const total = (key: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[key], 0);
  return { files, added: total('added'), removed: total('removed') };
}
