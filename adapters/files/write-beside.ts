import { randomUUID } from 'node:crypto';
import { link, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';
import { messageOf, SkillgaugeError, systemCode } from '@/core/errors';
import { isSingleFileSkill } from './skill-folder';

/**
 * Writes a benchmark beside a skill's file, whole or not at all, under the first name that is free. A file that already
 * has this text is the work of an earlier attempt, and is not repeated.
 */
export async function writeBeside(skillPath: string, text: string): Promise<string> {
  const folder = dirname(skillPath);
  const stem = isSingleFileSkill(skillPath) ? `${parse(skillPath).name}.benchmark` : 'benchmark';
  // A dotfile is no part of a version, should it be left behind.
  const staged = join(folder, `.${randomUUID()}.tmp`);
  try {
    await writeFile(staged, text, { flag: 'wx' });
    for (let number = 1; ; number++) {
      const file = join(folder, number === 1 ? `${stem}.yaml` : `${stem}-${number}.yaml`);
      try {
        // Unlike a rename, this never takes the place of a file or a link.
        await link(staged, file);
        return file;
      } catch (error) {
        if (systemCode(error) !== 'EEXIST') throw error;
        if ((await readFile(file, 'utf8').catch(() => null)) === text) return file;
      }
    }
  } catch (error) {
    throw new SkillgaugeError('invalid', `The benchmark cannot be written to ${folder}: ${messageOf(error)}`);
  } finally {
    await rm(staged, { force: true }).catch(() => {});
  }
}
