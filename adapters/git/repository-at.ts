import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { repositoryName } from '@/core/importers/logs/checkout';
import { gitLine } from './run-git';

/** Looking at such a path would make Windows connect to another machine. */
const NETWORK_PATH = /^[\\/]{2}/;

const known = new LRUCache<string, Promise<string | undefined>>({ max: 2000, ttl: 60_000 });

async function lookUp(folder: string): Promise<string | undefined> {
  if (!isAbsolute(folder) || NETWORK_PATH.test(folder) || !existsSync(folder)) return undefined;
  // All worktrees of a repository share this folder.
  const common = resolve(folder, await gitLine(folder, ['rev-parse', '--git-common-dir']));
  // Some people keep their settings in a repository that is their home folder.
  if (dirname(common) === homedir()) return undefined;
  const remotes = await gitLine(folder, ['config', '--get-regexp', '^remote\\..*\\.url$']).catch(() => '');
  const [, url] = /^remote\.origin\.url (.+)/m.exec(remotes) ?? /^\S+ (.+)/.exec(remotes) ?? [];
  return repositoryName(url ?? common.replace(/[\\/]\.bare$/, ''));
}

/** The name of the repository that holds a folder: its remote's, else its main folder's. Undefined without git, too. */
export function repositoryAt(folder: string): Promise<string | undefined> {
  const name = known.get(folder) ?? lookUp(folder).catch(() => undefined);
  if (!known.has(folder)) known.set(folder, name);
  return name;
}
