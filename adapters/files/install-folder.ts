import { cp, lstat, mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { dataFolder, workspaceRoot } from '@/adapters/env';
import type { SkillFile } from '@/core/skills/skill';
import { diskTree } from './file-tree';

/** Where each agent looks for its user's skills. */
const AGENT_HOMES = {
  claude: (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'),
  codex: (): string => join(homedir(), '.agents'),
  gemini: (): string => join(homedir(), '.gemini'),
};

export type Agent = keyof typeof AGENT_HOMES;
export const AGENTS = Object.keys(AGENT_HOMES) as Agent[];

export function skillsFolder(agent?: Agent): string {
  return join(agent ? AGENT_HOMES[agent]() : workspaceRoot(), 'skills');
}

/** `same` if the folder has these very files, whatever else the user has put beside them. */
export async function compareFolder(folder: string, files: SkillFile[]): Promise<'absent' | 'same' | 'different'> {
  if ((await lstat(folder).catch(() => null)) === null) return 'absent';
  for (const { path, content, executable } of files) {
    if ((await diskTree.find(join(folder, path)))?.executable !== executable) return 'different';
    if (!(await readFile(join(folder, path)).catch(() => null))?.equals(content)) return 'different';
  }
  return 'same';
}

/** Copies a folder into the data folder, and returns the copy's path. */
export async function backUpFolder(folder: string): Promise<string> {
  const backups = join(dataFolder(), 'replaced-skills');
  await mkdir(backups, { recursive: true });
  const copy = join(await mkdtemp(join(backups, `${new Date().toISOString().slice(0, 10)}-`)), basename(folder));
  await cp(folder, copy, { recursive: true, verbatimSymlinks: true });
  return copy;
}

/** Writes the files aside and moves them into place whole, so that no agent sees half a skill. */
export async function writeFolder(folder: string, files: SkillFile[], replace: boolean): Promise<void> {
  await mkdir(dirname(folder), { recursive: true });
  const staging = await mkdtemp(join(dirname(folder), '.installing-'));
  try {
    for (const { path, content, executable } of files) {
      const target = join(staging, 'new', path);
      await mkdir(dirname(target), { recursive: true });
      await writeFile(target, content, { flag: 'wx', mode: executable ? 0o777 : 0o666 });
    }
    if (replace) await rename(folder, join(staging, 'old'));
    await rename(join(staging, 'new'), folder);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
