import { createHash } from 'node:crypto';
import { diffArrays } from 'diff';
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

/** A file's new text with the byte order mark and the line endings that it had. A line that stays keeps its own. */
function encodedLike(content: Uint8Array, text: string): Uint8Array {
  const old = Buffer.from(content).toString();
  const mark = old.startsWith('\uFEFF') ? '\uFEFF' : '';
  const endings: string[] = old.match(/\r?\n/g) ?? [];
  const [usual = '\n'] = endings;
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  const isMixed = endings.some((ending) => ending !== usual);
  const changes = isMixed && diffArrays(old.slice(mark.length).split(/\r?\n/), lines, { maxEditLength: 2000 });
  let at = 0;
  const kept = (changes || []).flatMap(({ added, removed, count }) => {
    if (added) return Array<string>(count).fill(usual);
    at += count;
    return removed ? [] : Array.from({ length: count }, (_, line) => endings[at - count + line] ?? usual);
  });
  return Buffer.from(
    mark + lines.map((line, index) => (index === 0 ? '' : (kept[index - 1] ?? usual)) + line).join(''),
  );
}

/** The same skill with other texts in some files, by path. Files keep their modes; a new one is executable if it starts with `#!`. */
export function withFileTexts(snapshot: SkillSnapshot, texts: ReadonlyMap<string, string>): SkillSnapshot {
  const files = new Map(snapshot.files.map((file) => [file.path, file]));
  for (const [path, text] of texts) {
    const old = files.get(path) ?? {
      path,
      content: new Uint8Array(),
      executable: hasModes(snapshot) ? text.startsWith('#!') : undefined,
    };
    files.set(path, { ...old, content: encodedLike(old.content, text) });
  }
  return snapshotOf([...files.values()], snapshot.name);
}

export function withSkillText(snapshot: SkillSnapshot, text: string): SkillSnapshot {
  return withFileTexts(snapshot, new Map([[SKILL_FILE, text]]));
}
