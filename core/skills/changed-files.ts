import type { SkillSnapshot } from './skill';
import { SKILL_FILE } from './skill-file';

export interface ChangedFile {
  path: string;
  /** Undefined where the version has no such file. */
  before: Uint8Array | undefined;
  after: Uint8Array | undefined;
  /** Set only if that changes: whether the file is now executable. */
  executable?: boolean;
}

export function changesBytes({ before, after }: ChangedFile): boolean {
  return !before || !after || Buffer.compare(before, after) !== 0;
}

/** The files whose bytes or modes differ, SKILL.md first. */
export function changedFiles(from: SkillSnapshot, to: SkillSnapshot): ChangedFile[] {
  const old = new Map(from.files.map((file) => [file.path, file]));
  const next = new Map(to.files.map((file) => [file.path, file]));
  return [...new Set([SKILL_FILE, ...[...old.keys(), ...next.keys()].sort()])]
    .map((path): ChangedFile => {
      const [before, after] = [old.get(path), next.get(path)];
      const [was, is] = [before ? before.executable : false, after?.executable];
      const mode = was === undefined || is === undefined || was === is ? {} : { executable: is };
      return { path, before: before?.content, after: after?.content, ...mode };
    })
    .filter((file) => file.executable !== undefined || changesBytes(file));
}
