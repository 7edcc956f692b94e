import { gitList, runGit } from './run-git';

/** Skills' texts, and the results that runs leave. A change in these is none of a program. */
const NOT_CODE = /\.(md|jsonl|xml|log)$/i;

function pathsFrom(root: string, args: string[]): Promise<string[]> {
  const options = ['--no-optional-locks', '-c', 'core.fsmonitor=false'];
  return gitList(root, [...options, ...args, '-z', '--no-renames']);
}

/** Whether the programs in the work tree are those of a commit, as far as git can tell. Throws if it has no such commit. */
export async function holdsCodeOf(root: string, commit: string): Promise<boolean> {
  const changes = await Promise.all([
    pathsFrom(root, ['status', '--porcelain', '--untracked-files=all']),
    pathsFrom(root, ['diff-tree', '-r', '--name-only', commit, 'HEAD']),
  ]);
  return changes.flat().every((path) => NOT_CODE.test(path));
}

/** Whether git ignores any of these paths, which must lie in the work tree. */
export async function ignoresAny(root: string, paths: string[]): Promise<boolean> {
  return paths.length > 0 && (await runGit(root, ['check-ignore', '--', ...paths]).catch(() => '')).length > 0;
}
