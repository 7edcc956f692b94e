import type { SkillSnapshot } from './skill';
import { SKILL_FILE } from './skill-file';

export interface ChangedFile {
  path: string;
  /** Undefined where the version has no such file. */
  before: Uint8Array | undefined;
  after: Uint8Array | undefined;
}

/** The files whose bytes differ, SKILL.md first. */
export function changedFiles(from: SkillSnapshot, to: SkillSnapshot): ChangedFile[] {
  const old = new Map(from.files.map(({ path, content }) => [path, content]));
  const next = new Map(to.files.map(({ path, content }) => [path, content]));
  return [...new Set([SKILL_FILE, ...[...old.keys(), ...next.keys()].sort()])]
    .map((path) => ({ path, before: old.get(path), after: next.get(path) }))
    .filter(({ before, after }) => !before || !after || Buffer.compare(before, after) !== 0);
}
