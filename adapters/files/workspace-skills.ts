import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { diskTree, type FileTree } from './file-tree';
import { readSkill } from './skill-folder';

const AGENT_FOLDERS = '.{agents,claude,codex,gemini}/skills';

/** The workspace's SKILL.md files, its agents' copies last. One inside another skill's folder is part of that skill. */
export async function findWorkspaceSkills(): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const options = { cwd: workspaceRoot(), deep: 6, ignore: ['**/node_modules/**'] };
  const [own, agents] = await Promise.all([
    glob(`**/${SKILL_FILE}`, { ...options, followSymbolicLinks: false }),
    glob(`${AGENT_FOLDERS}/*/${SKILL_FILE}`, options),
  ]);
  const folders = new Set(own.map((path) => dirname(path)));
  const isNested = (folder: string): boolean =>
    dirname(folder) !== '.' && (folders.has(dirname(folder)) || isNested(dirname(folder)));
  return [...own.filter((path) => !isNested(dirname(path))).sort(), ...agents.sort()].map((path) =>
    join(workspaceRoot(), path),
  );
}

export interface SkillState {
  name: string;
  hash: string;
  /** When one of its files or folders last changed, in milliseconds since 1970. */
  changed_at: number;
}

const seen = new Map<string, { paths: string[]; stamp: string; state: SkillState }>();

async function changeTimes(paths: string[]): Promise<number[]> {
  return Promise.all(paths.map(async (path) => (await stat(path).catch(() => null))?.ctimeMs ?? 0));
}

/** A skill's state, read again only if something that the last reading touched has changed. */
export async function skillState(file: string): Promise<SkillState> {
  const last = seen.get(file);
  if (last && last.stamp === (await changeTimes(last.paths)).join()) return last.state;

  // Each time is taken before the reading, so a save in between shows as a change.
  const times = new Map<string, number>();
  const note = async (path: string): Promise<unknown> => times.set(path, (await changeTimes([path]))[0] ?? 0);
  const tree: FileTree = {
    ...diskTree,
    list: (folder) => note(folder.real).then(() => diskTree.list(folder)),
    read: (entry) => note(entry.real).then(() => diskTree.read(entry)),
  };
  await note(file);
  const { snapshot } = await readSkill(tree, file);
  const state = { name: snapshot.name, hash: snapshot.hash, changed_at: Math.max(...times.values()) };
  seen.set(file, { paths: [...times.keys()], stamp: [...times.values()].join(), state });
  return state;
}
