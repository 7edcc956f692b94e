import type { SkillSnapshot } from './skill';

export const NAME_LIMIT = 64;

/** The nearest name that the Agent Skills format allows. It is also safe as a folder's name. */
export function validName(text: string): string {
  const words = text
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? ['skill'];
  return [...words.join('-')].slice(0, NAME_LIMIT).join('').replace(/-$/, '');
}

/** A free name for a second skill called `name`, made from the nearest folder of its path that the first lacks. */
export function distinctName(name: string, path: string, firstPath: string, taken: (name: string) => boolean): string {
  const shared = new Set([name, 'skills', ...firstPath.split(/[\\/]/)]);
  const folder = path
    .split(/[\\/]/)
    .slice(0, -1)
    .findLast((part) => !shared.has(part));
  const base = folder ? `${name}-${validName(folder)}` : name;
  let candidate = base;
  for (let number = 2; taken(candidate); number++) candidate = `${base}-${number}`;
  return candidate;
}

/** Whether two files of one name look like states of one skill: the same description, or half their lines in common. */
export function areRevisions(a: SkillSnapshot, b: SkillSnapshot): boolean {
  const linesOf = ({ text }: SkillSnapshot): Set<string> => new Set(text.match(/\S[^\r\n]*/g));
  const [first, second] = [linesOf(a), linesOf(b)];
  const common = [...first].filter((line) => second.has(line)).length;
  return a.description === b.description || 2 * common >= Math.min(first.size, second.size);
}
