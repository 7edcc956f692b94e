import { posix } from 'node:path';
import { type ChangedFile, changedFiles, changesBytes } from './changed-files';
import { hunkHeader, lineHunks } from './line-hunks';
import type { SkillSnapshot } from './skill';
import { textOf } from './skill-file';

/**
 * A unified patch for `git apply` or `patch -p1`, with paths under `folder`. It has to fit the files as they are, so
 * unlike `diffSkills` it is exact to the byte. Files that are not text are named and not changed.
 */
export function skillPatch(from: SkillSnapshot, to: SkillSnapshot, folder: string = '.'): string {
  const changes = changedFiles(from, to);
  // Only git's headers can hold a mode, and once one file has them, each needs them.
  const withHeaders = changes.some(({ executable }) => executable !== undefined);
  return changes
    .flatMap((file) => {
      const path = posix.join(folder, file.path);
      return [...(withHeaders ? gitHeader(file, path) : []), ...(changesBytes(file) ? filePatch(file, path) : [])];
    })
    .map((line) => `${line}\n`)
    .join('');
}

function gitHeader({ before, after, executable }: ChangedFile, path: string): string[] {
  const mode = (isExecutable?: boolean): string => (isExecutable ? '100755' : '100644');
  const title = `diff --git a/${path} b/${path}`;
  if (!before) return [title, `new file mode ${mode(executable)}`];
  if (!after) return [title, `deleted file mode ${mode(false)}`];
  return executable === undefined ? [title] : [title, `old mode ${mode(!executable)}`, `new mode ${mode(executable)}`];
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
