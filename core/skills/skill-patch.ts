import { posix } from 'node:path';
import { type ChangedFile, changedFiles } from './changed-files';
import { hunkHeader, lineHunks } from './line-hunks';
import type { SkillSnapshot } from './skill';
import { textOf } from './skill-file';

/**
 * A unified patch for `git apply` or `patch -p1`, with paths under `folder`. It has to fit the files as they are, so
 * unlike `diffSkills` it is exact to the byte. Files that are not text are named and not changed.
 */
export function skillPatch(from: SkillSnapshot, to: SkillSnapshot, folder: string = '.'): string {
  return changedFiles(from, to)
    .flatMap((file) => filePatch(file, posix.join(folder, file.path)))
    .map((line) => `${line}\n`)
    .join('');
}

function filePatch({ before, after }: ChangedFile, path: string): string[] {
  const [oldName, newName] = [before ? `a/${path}` : '/dev/null', after ? `b/${path}` : '/dev/null'];
  if ([before, after].some((content) => content && textOf(content) === null)) {
    return [`Binary files ${oldName} and ${newName} differ`];
  }
  const hunks = lineHunks(Buffer.from(before ?? []).toString(), Buffer.from(after ?? []).toString());
  if (hunks.length === 0) return [];
  // A tab tells `patch` where a name with spaces ends.
  const end = path.includes(' ') ? '\t' : '';
  return [
    `--- ${oldName}${end}`,
    `+++ ${newName}${end}`,
    ...hunks.flatMap((hunk) => [hunkHeader(hunk), ...hunk.lines]),
  ];
}
