import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { shownPath } from '@/adapters/files/shown-path';
import { readSkill } from '@/adapters/files/skill-folder';
import { isSkillgaugeError, SkillgaugeError } from '@/core/errors';
import type { SkillSnapshot } from '@/core/skills/skill';
import { skillRoot } from '@/core/skills/skill-file';
import { commitTree } from './commit-tree';
import { repositoryRoot } from './read-at-ref';
import { gitList, nullIfRefused, runGit } from './run-git';

export interface PastSkill {
  snapshot: SkillSnapshot;
  commit: string;
  subject: string;
  author: string;
  date: Date;
}

const LOG = ['--literal-pathspecs', 'log', '--first-parent', '--no-show-signature', '-z'];

/** The file's path after each commit that touched it, back through renames to where it was written or copied. */
async function pathsByCommit(root: string, path: string): Promise<Map<string, string>> {
  const log = await runGit(root, [...LOG, '--follow', '--name-status', '--format=%x01%H', '--', path]);
  const paths = new Map<string, string>();
  for (const entry of log.toString().split('\x01').slice(1)) {
    const [commit = '', status = '', ...names] = entry.split('\0').filter(Boolean);
    paths.set(commit, names.at(-1) ?? path);
    if (status.trim().startsWith('C')) break;
  }
  return paths;
}

/** A skill at each commit of the current branch that changed it, oldest first. States that were no skill are passed over. */
export async function* skillHistory(file: string, name: string): AsyncGenerator<PastSkill> {
  const real = await realpath(file);
  const root = await repositoryRoot(real).catch(nullIfRefused);
  const paths = root && (await pathsByCommit(root, shownPath(real, root)).catch(() => null));
  if (!root || !paths || paths.size === 0) {
    throw new SkillgaugeError('not_found', `${shownPath(file)} has no git history. Commit it, or leave out --history.`);
  }
  const scopes = [...new Set(paths.values())].map(skillRoot);
  const log = await gitList(root, [...LOG, '--reverse', '--format=%H%n%cI%n%an%n%s', '--', ...scopes]);

  let path: string | undefined;
  for (const entry of log) {
    const [commit = '', date = '', author = '', subject = ''] = entry.split('\n');
    path = paths.get(commit) ?? path;
    if (path === undefined) continue;
    const past = await readSkill(commitTree(root, commit, commit), join(root, path), name).catch((error: unknown) => {
      if (!isSkillgaugeError(error)) throw error;
    });
    if (past) yield { snapshot: past.snapshot, commit, subject, author, date: new Date(date) };
  }
}
