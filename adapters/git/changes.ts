import { lstat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { SkillgaugeError } from '@/core/errors';
import { LINK_MODE } from './commit-tree';
import { resolveRef } from './read-at-ref';
import { gitLine, gitList, nullIfRefused } from './run-git';

const SUBMODULE_MODE = '160000';

/** With these, git writes nothing into the repository and starts no file watcher. */
const READ_ONLY = ['--no-optional-locks', '-c', 'core.fsmonitor=false'];

/** The commit that the work tree is compared with. */
export interface Base {
  ref: string;
  /** Abbreviated. */
  commit: string;
  /** `tip`: the ref itself. `merge_base`: where HEAD left it. `unrelated`: the ref, since no shared history is here. */
  kind: 'tip' | 'merge_base' | 'unrelated';
}

/** A local branch that was never pulled lags behind the remote one that the work began from, so both are looked at. */
async function mergeBase(root: string, ref: string, tip: string): Promise<string | null> {
  const line = (...args: string[]): Promise<string | null> => gitLine(root, args).catch(nullIfRefused);
  const [local, remote] = await Promise.all([
    line('merge-base', 'HEAD', tip),
    ref === 'HEAD' ? null : line('show-ref', '--verify', '--hash', `refs/remotes/origin/${ref}`),
  ]);
  if (remote === null || remote === tip) return local;
  const [newer, head] = await Promise.all([line('merge-base', 'HEAD', tip, remote), line('rev-parse', 'HEAD')]);
  // Commits that are pushed already are still a change to whoever names a branch that lacks them.
  return newer === head ? local : newer;
}

/** What a branch is judged against is where it left `ref`, so that others' later work there is not held against it. */
export async function findBase(root: string, ref: string): Promise<Base> {
  const tip = await resolveRef(root, ref);
  if (tip === null) {
    const branch = ref.replace(/^origin\//, '');
    const isShallow = (await gitLine(root, ['rev-parse', '--is-shallow-repository'])) === 'true';
    const fetch = `git fetch --unshallow origin +refs/heads/${branch}:refs/remotes/origin/${branch}`;
    const hint = isShallow ? ` This is a shallow clone. If that is a branch, fetch it first: ${fetch}` : '';
    throw new SkillgaugeError('not_found', `This repository has no branch, tag or commit "${ref}".${hint}`);
  }
  const shared = await mergeBase(root, ref, tip);
  const commit = await gitLine(root, ['rev-parse', '--short=12', shared ?? tip]);
  return { ref, commit, kind: shared === null ? 'unrelated' : shared === tip ? 'tip' : 'merge_base' };
}

export interface ChangedPath {
  /** Absolute. */
  path: string;
  /** The commit does not have it. */
  is_new: boolean;
  /** It is or was a link or a submodule, so files under other paths may have changed with it. */
  is_indirect: boolean;
}

/** All in which the work tree differs from a commit, be it committed, staged, edited or untracked. A rename is two paths. */
export async function changesSince(root: string, commit: string): Promise<ChangedPath[]> {
  const diff = ['diff', '--raw', '-z', '--no-renames', '--ignore-submodules=untracked', commit, '--'];
  const [fields, untracked] = await Promise.all([
    gitList(root, [...READ_ONLY, ...diff]),
    gitList(root, [...READ_ONLY, 'ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const changes = new Map<string, ChangedPath>();
  for (const name of untracked) {
    // Git lists another repository or work tree as a folder. Neither that nor installed packages are this one's files.
    if (name.endsWith('/') || name.split('/').includes('node_modules')) continue;
    const path = resolve(root, name);
    const is_indirect = (await lstat(path).catch(() => null))?.isSymbolicLink() ?? false;
    changes.set(path, { path, is_new: true, is_indirect });
  }
  // Each change is ":old-mode new-mode old-id new-id status", and then its path.
  for (let at = 0; at < fields.length; at += 2) {
    const [before, after, , , status] = (fields[at] ?? '').slice(1).split(' ');
    const path = resolve(root, fields[at + 1] ?? '');
    const is_indirect = [before, after].some((mode) => mode === LINK_MODE || mode === SUBMODULE_MODE);
    changes.set(path, { path, is_new: status === 'A', is_indirect });
  }
  return [...changes.values()];
}

/** The absolute paths that git ignores in a work tree. An ignored folder stands for all that is in it. */
export async function ignoredPaths(root: string): Promise<Set<string>> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  return new Set((await gitList(root, [...READ_ONLY, ...args])).map((name) => resolve(root, name)));
}

/** The absolute paths of the files that git tracks. */
export async function trackedFiles(root: string): Promise<string[]> {
  return (await gitList(root, [...READ_ONLY, 'ls-files', '-z'])).map((name) => resolve(root, name));
}

/** Whether a source file outside `folder` holds one of `texts`. Prose and settings do not count. */
export async function isNamedInCode(root: string, texts: string[], folder: string): Promise<boolean> {
  const others = ['md', 'mdx', 'txt', 'json', 'jsonl', 'xml', 'yml', 'yaml'].map((type) => `:(exclude)*.${type}`);
  const patterns = texts.flatMap((text) => ['-e', text]);
  const grep = ['grep', '-z', '-l', '-I', '-F', '--untracked', ...patterns, '--', '.', `:(exclude,literal)${folder}`];
  return (await gitList(root, [...READ_ONLY, ...grep, ...others]).catch(() => [])).length > 0;
}
