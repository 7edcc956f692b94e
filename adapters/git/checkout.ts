import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readlink, realpath, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, parse, relative } from 'node:path';
import { escapeRegExp } from '@/core/text';
import { LINK_MODE, listObjects } from './commit-tree';
import { lendDependencies } from './lend-dependencies';
import { gitLine, runGit } from './run-git';

/** A commit's files in a temporary folder, from which its programs can run. */
export interface Checkout {
  /** Where a real path lies in it. What is outside the work tree is reached through links. */
  place(path: string): string;
  /** Turns each path into the work tree that a text holds into the same path in the checkout. */
  rewrite(text: string): string;
  remove(): Promise<void>;
}

/** Removes a folder once its input closes, which happens even if Skillgauge is killed outright. */
const CLEAN_UP = `
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
const remove = () => require('node:fs').rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 10 });
process.stdin.on('close', remove).resume();
`;

/** With an index of its own and these settings, git writes nothing into the repository and runs none of its hooks. */
const SETTINGS = [
  'core.splitIndex=false',
  'core.sparseCheckout=false',
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
];

/** Matches a folder's path, but not a longer name or a path that merely ends with it. */
function pathPattern(folders: string[]): RegExp {
  const literals = folders.map(escapeRegExp);
  return new RegExp(`(?<=^|[^\\w./\\\\-]|file://|(?:^|\\s)-\\w)(?:${literals.join('|')})(?![\\w.@+~-])`, 'g');
}

async function writeCommit(root: string, commit: string, checkout: Checkout, index: string): Promise<void> {
  const target = checkout.place(root);
  await mkdir(target, { recursive: true });
  const options = [...SETTINGS.flatMap((setting) => ['-c', setting]), `--work-tree=${target}`];
  await runGit(root, [...options, 'read-tree', commit], { GIT_INDEX_FILE: index });
  const gitFolder = await gitLine(root, ['rev-parse', '--absolute-git-dir']);
  await runGit(target, [`--git-dir=${gitFolder}`, ...options, 'checkout-index', '--all'], { GIT_INDEX_FILE: index });
  await rm(index, { force: true });

  for (const [path, { mode, type, id }] of await listObjects(root, commit, ['-r'])) {
    const [original, copy] = [join(root, path), join(target, path)];
    // A submodule that was never fetched is empty on both sides.
    if (type === 'commit' && existsSync(join(original, '.git'))) await writeCommit(original, id, checkout, index);
    const link = mode === LINK_MODE ? await readlink(copy).catch(() => '') : '';
    if (checkout.rewrite(link) === link) continue;
    await rm(copy);
    await symlink(checkout.rewrite(link), copy);
  }
  await lendDependencies(root, checkout);
}

/** Links all that lies beside the work tree and its parents, so that `../shared` and a parent's packages are found. */
async function linkSurroundings(root: string, { place }: Checkout): Promise<void> {
  for (let inner = root; inner !== dirname(inner); inner = dirname(inner)) {
    const paths = (await readdir(dirname(inner)).catch(() => [])).map((name) => join(dirname(inner), name));
    await Promise.allSettled(paths.filter((path) => path !== inner).map((path) => symlink(path, place(path))));
  }
}

/** `root` is the work tree's real path, and `aliases` are other ways to write it. The work tree is only read. */
export async function checkOut(root: string, commit: string, aliases: string[] = []): Promise<Checkout> {
  const folder = join(await realpath(tmpdir()), `skillgauge-checkout-${randomUUID()}`);
  const cleanUp = spawn(process.execPath, ['-e', CLEAN_UP, folder], {
    cwd: parse(folder).root,
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const removed = once(cleanUp, 'exit');
  const place = (path: string): string => join(folder, 'files', relative(parse(path).root, path));
  const pattern = pathPattern([root, ...aliases]);
  const checkout: Checkout = {
    place,
    rewrite: (text) => text.replace(pattern, () => place(root)),
    async remove(): Promise<void> {
      cleanUp.stdin.end();
      await removed;
    },
  };
  try {
    await mkdir(folder, { mode: 0o700 });
    await writeCommit(root, commit, checkout, join(folder, 'index'));
    await linkSurroundings(root, checkout);
    return checkout;
  } catch (error) {
    await checkout.remove();
    throw error;
  }
}
