import { renameSync, rmSync } from 'node:fs';
import { mkdir, readFile, rm, rmdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { dataFolder } from '@/adapters/env';
import { digest } from '@/core/digest';
import { messageOf, SkillgaugeError, systemCode } from '@/core/errors';
import type { ChangedFile } from '@/core/skills/changed-files';
import { hashContent } from '@/core/skills/snapshot';
import { shownPath } from './shown-path';

/** `target` is absolute, with its links resolved. */
export type Replacement = Omit<ChangedFile, 'path'> & { target: string };

interface Move {
  target: string;
  /** The hash of what the file held; null if there was none. */
  before: string | null;
  deletes: boolean;
}

/** It lies in the data folder, where no downloaded skill can bring one along. */
function journalOf(folder: string): string {
  return join(dataFolder(), 'writes', `${digest(folder)}.json`);
}

/** Beside its target, so that it is on the same file system. As a dotfile it is no part of the skill. */
function stagedFor(target: string): string {
  return join(dirname(target), `.${basename(target)}.skillgauge`);
}

/** Whoever may read the file may run it, as after a git checkout. */
function withExecutable(mode: number, executable?: boolean): number {
  if (executable === undefined) return mode;
  return executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}

/** Writes a file with the mode and the owner that `target` has. */
async function writeLike(file: string, { target, executable }: Replacement, content: Uint8Array): Promise<void> {
  const old = await stat(target).catch(() => null);
  const mode = withExecutable(old ? old.mode & 0o7777 : 0o666 & ~process.umask(), executable);
  await writeFileAtomic(file, Buffer.from(content), { mode, ...(old && { chown: { uid: old.uid, gid: old.gid } }) });
}

/** Safe to repeat, and to do in two processes at once. */
function move({ target, deletes }: Move): void {
  try {
    if (deletes) rmSync(target);
    else renameSync(stagedFor(target), target);
  } catch (error) {
    if (systemCode(error) !== 'ENOENT') throw error;
  }
}

/**
 * Replaces, adds or deletes all these files of a folder, in order, or none. The new contents are written beside their
 * targets, and then a journal. Before that nothing has changed; after it, `finishReplacing` can do what is left.
 */
export async function replaceFiles(folder: string, replacements: Replacement[]): Promise<void> {
  const journal = journalOf(folder);
  const moves = replacements.map(({ target, before, after }) => ({
    target,
    before: before ? hashContent(before) : null,
    deletes: !after,
  }));
  const newFolders: string[] = [];
  let [failing, moved] = [folder, 0];
  try {
    for (const replacement of replacements) {
      const { target, after } = replacement;
      if (!after) continue;
      failing = target;
      const first = await mkdir(dirname(target), { recursive: true });
      for (let made = dirname(target); first && made.length >= first.length; made = dirname(made))
        newFolders.push(made);
      await rm(stagedFor(target), { force: true });
      await writeLike(stagedFor(target), replacement, after);
    }
    if (moves.length > 1) {
      failing = journal;
      await mkdir(dirname(journal), { recursive: true, mode: 0o700 });
      await writeFileAtomic(journal, JSON.stringify(moves));
    }
    // Nothing is awaited here, so that the folder is half changed for microseconds only.
    for (const each of moves) {
      failing = each.target;
      move(each);
      moved++;
    }
  } catch (error) {
    await Promise.allSettled([journal, ...moves.map(({ target }) => stagedFor(target))].map((file) => rm(file)));
    for (const { target, before, executable } of replacements.slice(0, moved)) {
      const old = { target, before, after: before, executable: executable === undefined ? undefined : !executable };
      await (before ? writeLike(target, old, before) : rm(target));
    }
    for (const made of newFolders.sort().reverse()) await rmdir(made).catch(() => {});
    throw new SkillgaugeError('invalid', `Cannot write ${shownPath(failing)}: ${messageOf(error)}.`, { cause: error });
  }
  await rm(journal, { force: true });
}

/** Finishes a `replaceFiles` whose process was killed. A file that someone has changed since stays as they left it. */
export async function finishReplacing(folder: string): Promise<void> {
  const text = await readFile(journalOf(folder), 'utf8').catch(() => null);
  if (text === null) return;
  for (const each of JSON.parse(text) as Move[]) {
    const now = await readFile(each.target).then(hashContent, () => null);
    if (now === each.before) move(each);
    else await rm(stagedFor(each.target), { force: true });
  }
  await rm(journalOf(folder), { force: true });
}
