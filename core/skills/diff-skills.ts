import { sum } from '@/core/arithmetic';
import { maskSecrets } from '@/core/secrets/mask';
import { MASK } from '@/core/secrets/rule';
import { changedFiles } from './changed-files';
import { diffText, markBudget, type SideText } from './diff-text';
import type { SkillSnapshot } from './skill';
import type { FileDiff, SkillDiff } from './skill-diff';
import { textOf } from './skill-file';

/** Both texts masked. A line in which only a secret changed says so, or the diff would not show it. */
function masked(before: SideText, after: SideText): [SideText, SideText] {
  const [old, next] = [before && maskSecrets(before), after && maskSecrets(after)];
  if (!before || !after || !old || !next || next === after) return [old, next];
  const [known, knownMasked] = [new Set(before.split(/\r?\n/)), new Set(old.split(/\r?\n/))];
  const changed = new Set(after.split(/\r?\n/).flatMap((line) => (known.has(line) ? [] : maskSecrets(line))));
  const marked = (line: string): string =>
    changed.has(line) && knownMasked.has(line) ? line.replaceAll(MASK, `${MASK} (changed)`) : line;
  return [old, next.replace(/.+/g, marked)];
}

/** What changed between two versions, for people to read, with secrets masked. */
export function diffSkills(from: SkillSnapshot, to: SkillSnapshot): SkillDiff {
  const budget = markBudget();
  const files = changedFiles(from, to)
    .map(
      ({ path, before, after, executable }): FileDiff => ({
        ...diffText(path, ...masked(before && textOf(before), after && textOf(after)), budget),
        executable,
      }),
    )
    .filter(
      ({ status, binary, hunks, executable }) =>
        status !== 'changed' || binary || executable !== undefined || hunks.length > 0,
    );
  const total = (key: 'added' | 'removed'): number => sum(files.map((file) => file[key]));
  return { files, added: total('added'), removed: total('removed') };
}
