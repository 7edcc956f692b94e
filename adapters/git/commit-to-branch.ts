import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { devNull, tmpdir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { destination } from '@/adapters/files/containment';
import { filesOfSkill } from '@/adapters/files/file-owners';
import { shownPath } from '@/adapters/files/shown-path';
import { type LocatedSkill, readSkill } from '@/adapters/files/skill-folder';
import { plannedWrites } from '@/adapters/files/write-skill';
import { isSkillgaugeError, SkillgaugeError } from '@/core/errors';
import { changedFiles } from '@/core/skills/changed-files';
import type { SkillSnapshot } from '@/core/skills/skill';
import { excerpt } from '@/core/text';
import { commitTree } from './commit-tree';
import { gitLine, gitList, nullIfRefused, runGit } from './run-git';

/** No hook is run, and nothing is written for the work tree's own index. */
const ASIDE = [
  '--no-optional-locks',
  '--literal-pathspecs',
  ...[`core.hooksPath=${devNull}`, 'core.fsmonitor=false', 'core.splitIndex=false'].flatMap((setting) => [
    '-c',
    setting,
  ]),
];

/** For a server on which git has been given no name. */
const NOBODY = ['-c', 'user.name=Skillgauge', '-c', 'user.email=skillgauge@localhost'];

interface BranchPoint {
  /** The work tree's top folder. */
  root: string;
  head: string;
}

function pathIn(root: string, file: string): string {
  return relative(root, file).replaceAll(sep, '/');
}

/** The top folder of the work tree that holds a file; null if none does. */
export async function repositoryOf(file: string): Promise<string | null> {
  const top = await gitLine(dirname(file), ['rev-parse', '--show-toplevel']).catch(nullIfRefused);
  return top ? destination(top) : null;
}

/** The commit that a fix of this skill would follow. Throws unless that holds the skill as it is on disk. */
export async function branchPoint({ path, snapshot }: LocatedSkill): Promise<BranchPoint> {
  const refuse = (fault: string): SkillgaugeError =>
    new SkillgaugeError('invalid', `No branch can be made, since ${fault}`);
  const folder = await destination(dirname(path));
  const root = await repositoryOf(path);
  if (root === null) throw refuse(`${shownPath(path)} is not in a git repository.`);
  const head = await gitLine(root, ['rev-parse', '--verify', 'HEAD']).catch(nullIfRefused);
  const committed =
    head &&
    (await readSkill(commitTree(root, head, 'HEAD'), await destination(path)).catch((error: unknown) => {
      if (isSkillgaugeError(error)) return null;
      throw error;
    }));
  if (!head || !committed) throw refuse(`${shownPath(path)} has not been committed. Commit it first.`);

  // Bytes may differ without a change, where git converts line endings or keeps large files elsewhere.
  const status = ['status', '--porcelain', '-z', '--no-renames', '--', folder];
  const listed = new Set((await gitList(root, [...ASIDE, ...status])).map((line) => line.slice(3)));
  const dirty: string[] = [];
  for (const file of changedFiles(committed.snapshot, snapshot)) {
    const place = await destination(filesOfSkill(path, [file])[0] ?? '');
    if (!file.before || !file.after || listed.has(pathIn(root, place))) dirty.push(file.path);
  }
  if (dirty.length === 0) return { root, head };
  throw refuse(
    `the edit was tested on changes that are not committed: ${excerpt(dirty.join(', '), 300)}. Commit them first.`,
  );
}

async function assertBranchName(root: string, name: string): Promise<void> {
  const isPlain = !/^(?:-|HEAD$|@$|refs\/)|\0/.test(name) && name.length <= 200;
  if (isPlain && (await runGit(root, ['check-ref-format', `refs/heads/${name}`]).catch(nullIfRefused))) return;
  throw new SkillgaugeError('invalid', `"${excerpt(name, 200)}" cannot be the name of a git branch.`);
}

/**
 * Commits the change from the skill on disk to `next` on a new branch from HEAD, and gives the commit. The work tree,
 * the index and HEAD stay as they are. A branch that holds this very change, with `mark` in its message, is from an
 * attempt that crashed, and is taken as it is.
 */
export async function commitToBranch(
  checkout: LocatedSkill,
  next: SkillSnapshot,
  { branch, message, mark }: { branch: string; message: string; mark: string },
): Promise<string> {
  const { root, head } = await branchPoint(checkout);
  await assertBranchName(root, branch);
  const scratch = await mkdtemp(join(tmpdir(), 'skillgauge-commit-'));
  const file = join(scratch, 'content');
  const git = async (...args: string[]): Promise<string> =>
    (await runGit(root, [...ASIDE, ...args], { GIT_INDEX_FILE: join(scratch, 'index') })).toString().trim();
  try {
    await git('read-tree', head);
    for (const { target, after, executable } of await plannedWrites(checkout, next)) {
      const path = pathIn(root, target);
      await writeFile(file, after ?? '');
      const blob = await git('hash-object', '-w', `--path=${path}`, file);
      const [mode] = (await git('ls-files', '--stage', '--', path)).split(' ');
      await git('update-index', '--add', '--cacheinfo', mode || (executable ? '100755' : '100644'), blob, path);
    }
    const tree = await git('write-tree');

    // A name that git resolves already, such as origin/main, would be hidden by a branch of that name.
    const taken = await git('log', '-1', '--format=%H %T%n%B', branch, '--').catch(nullIfRefused);
    if (taken) {
      const [commit = '', itsTree] = taken.split(/\s/, 2);
      if (itsTree === tree && taken.includes(mark)) return commit;
      throw new SkillgaugeError(
        'invalid',
        `The repository has a "${branch}" already. Choose another name for the branch.`,
      );
    }
    const identity = (await git('var', 'GIT_COMMITTER_IDENT').catch(nullIfRefused)) ? [] : NOBODY;
    await writeFile(file, message);
    const commit = await git(...identity, 'commit-tree', tree, '-p', head, '-F', file);
    await git(...identity, 'update-ref', `refs/heads/${branch}`, commit, '');
    return commit;
  } catch (error) {
    if (!isSkillgaugeError(error) || error.code !== 'not_found') throw error;
    throw new SkillgaugeError('invalid', `The branch "${branch}" could not be made. ${error.message}`, {
      cause: error,
    });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
