import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf, SkillgaugeError } from '@/core/errors';
import type { GitSource } from '@/core/skills/git-source';
import { gitLine, runGit } from './run-git';

export interface FetchedCommit {
  /** A bare repository, so nothing is checked out and no filter or hook has an occasion to run. */
  root: string;
  commit: string;
}

/** Holds even where the user's own git settings allow more, or rewrite the URL. */
const PROTOCOLS = { GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file' };
const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null', '-c', 'maintenance.auto=false'];

/** A URL as it may be shown and stored: without a user's name, password or token. */
export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]*@/g, '$1');
}

/** Fetches one commit, without history or submodules, and deletes it again after `work`. */
export async function withFetchedCommit<Result>(
  source: GitSource,
  work: (fetched: FetchedCommit) => Promise<Result>,
): Promise<Result> {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'skillgauge-install-')));
  try {
    await runGit(root, ['init', '--bare', '--quiet', '--template=']);
    const url = source.local ? resolve(source.url) : source.url;
    const fetch = ['fetch', '--quiet', '--depth=1', '--no-tags', '--no-recurse-submodules', '--', url, source.ref];
    await runGit(root, [...NO_HOOKS, ...fetch], PROTOCOLS).catch((error: unknown) => {
      throw new SkillgaugeError('not_found', withoutCredentials(`Could not fetch ${source.url}. ${messageOf(error)}`));
    });
    return await work({ root, commit: await gitLine(root, ['rev-parse', 'FETCH_HEAD^{commit}']) });
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}
