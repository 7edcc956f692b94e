import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { isSkillgaugeError, SkillgaugeError } from '@/core/errors';
import { asObject } from '@/core/json';
import { LIMITS } from '@/core/limits';
import { excerpt } from '@/core/text';

/** Git's output, from the repository that holds `folder`. */
export async function runGit(folder: string, args: string[], variables: Record<string, string> = {}): Promise<Buffer> {
  // Inside a git hook these name the hook's repository, whatever the folder.
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, ...env } = process.env;
  const options = { env: { ...env, ...variables }, encoding: 'buffer', maxBuffer: LIMITS.documentBytes } as const;
  try {
    return (await promisify(execFile)('git', ['-C', folder, ...args], options)).stdout;
  } catch (error) {
    const { code, stderr } = asObject(error);
    // A folder on the PATH that cannot be read turns ENOENT into EACCES.
    if (code === 'ENOENT' || code === 'EACCES')
      throw new SkillgaugeError('unavailable', 'This needs git, which is not installed.');
    throw new SkillgaugeError('not_found', `git: ${excerpt(String(stderr), 300)}`, { cause: error });
  }
}

/** The output of a command that prints one line, such as a commit or a path. */
export async function gitLine(folder: string, args: string[]): Promise<string> {
  return (await runGit(folder, args)).toString().replace(/\r?\n$/, '');
}

/** The entries that a command prints with `-z`. */
export async function gitList(folder: string, args: string[]): Promise<string[]> {
  return (await runGit(folder, args)).toString().split('\0').filter(Boolean);
}

/** For `catch`, where git's refusal is an answer, such as "no such commit". Having no git stays an error. */
export function nullIfRefused(error: unknown): null {
  if (isSkillgaugeError(error) && error.code === 'unavailable') throw error;
  return null;
}
