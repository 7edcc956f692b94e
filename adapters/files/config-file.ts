import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { SkillgaugeError } from '@/core/errors';
import { LIMITS } from '@/core/limits';
import { textOf } from '@/core/skills/skill-file';

/** The text of a file that the user named. */
export function readConfigFile(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new SkillgaugeError('not_found', `No such file: ${file}`);
  if (stats.size > LIMITS.documentBytes) {
    throw new SkillgaugeError('too_large', `${file} is over the limit of ${LIMITS.documentBytes / 2 ** 20} MB.`);
  }
  const text = textOf(readFileSync(file));
  if (text === null) throw new SkillgaugeError('invalid', `${file} is not UTF-8. Save it as UTF-8.`);
  return text;
}

/** Empty for a file that is still to be written. */
export function readIfThere(file: string): string {
  return existsSync(file) ? readConfigFile(file) : '';
}

/** Replaces the file atomically, following a link, and makes it readable by its owner only. */
export function writePrivately(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(file, text, { mode: 0o600 });
}
