import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { systemCode } from '@/core/errors';

export interface CreatedFiles {
  created: string[];
  /** Already there, and left as they were. */
  kept: string[];
}

/** Writes `files` (path → text) under `folder`, never over anything that exists. One that starts with `#!` can be run. */
export async function createFiles(folder: string, files: Record<string, string>): Promise<CreatedFiles> {
  const outcome: CreatedFiles = { created: [], kept: [] };
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    try {
      await writeFile(join(folder, path), text, { flag: 'wx', mode: text.startsWith('#!') ? 0o777 : 0o666 });
      outcome.created.push(path);
    } catch (error) {
      if (systemCode(error) !== 'EEXIST') throw error;
      outcome.kept.push(path);
    }
  }
  return outcome;
}
