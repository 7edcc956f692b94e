import { cp, lstat, mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { type ClientName, clientFolders } from '@/adapters/clients/client-folders';
import { dataFolder, workspaceRoot } from '@/adapters/env';
import type { SkillFile } from '@/core/skills/skill';
import { diskTree } from './file-tree';

export function skillsFolder(client?: ClientName): string {
  return client ? clientFolders(client).skills : join(workspaceRoot(), 'skills');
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
