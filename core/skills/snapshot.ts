import { createHash } from 'node:crypto';
import { SkillgaugeError } from '@/core/errors';
import { formatBytes } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import { parseSkill } from './parse-skill';
import type { SkillFile, SkillSnapshot } from './skill';
import { SKILL_FILE, textOf } from './skill-file';

export function hashContent(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex');
}

/** The same for two skills that differ only in which files are executable. */
export function hashWithoutModes(sorted: SkillFile[]): string {
  return hashContent(sorted.map((file) => `${hashContent(file.content)} ${file.path}\0`).join(''));
}

/** Whether it is known which of a skill's files are executable. */
export function hasModes({ files }: SkillSnapshot): boolean {
  return files.length === 1 || files.some(({ executable }) => executable !== undefined);
}

/** `name` replaces the one in SKILL.md; `folderName` stands in if SKILL.md has none. Neither changes the hash. */
export function snapshotOf(files: SkillFile[], name?: string, folderName: string = 'skill'): SkillSnapshot {
  const main = files.find((file) => file.path === SKILL_FILE);
  if (main === undefined) throw new SkillgaugeError('invalid', `A skill needs a ${SKILL_FILE}.`);
  if (main.content.length > LIMITS.skillFileBytes) {
    throw new SkillgaugeError('too_large', `${SKILL_FILE} is over the limit of ${formatBytes(LIMITS.skillFileBytes)}.`);
  }
  const text = textOf(main.content);
  if (text === null)
    throw new SkillgaugeError('invalid', `${SKILL_FILE} is not UTF-8 text. Save it as UTF-8, with no NUL characters.`);
  if (text.trim() === '') throw new SkillgaugeError('invalid', `${SKILL_FILE} is empty.`);

  const sorted = files
    .map((file): SkillFile => (file === main ? { path: file.path, content: file.content } : file))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const programs = sorted.flatMap(({ path, executable }) => (executable ? path : []));
  const plain = hashWithoutModes(sorted);
  const hash = programs.length === 0 ? plain : hashContent([plain, ...programs].join('\0'));
  const document = parseSkill(text, folderName);
  return { name: name ?? document.name, description: document.description, hash, text, files: sorted };
}

/** The same skill with another SKILL.md, which takes the old one's line endings and byte order mark. */
export function withSkillText(snapshot: SkillSnapshot, text: string): SkillSnapshot {
  const lineEnd = /\r?\n/.exec(snapshot.text)?.[0] ?? '\n';
  const files = snapshot.files.map((file) => {
    if (file.path !== SKILL_FILE) return file;
    const mark = Buffer.from(file.content.subarray(0, 3)).toString() === '\uFEFF' ? '\uFEFF' : '';
    return { path: file.path, content: Buffer.from(mark + text.replace(/^\uFEFF/, '').replace(/\r?\n/g, lineEnd)) };
  });
  return snapshotOf(files, snapshot.name);
}
