import { basename, dirname, join, resolve } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { destination, isWithin } from './containment';
import { shownPath } from './shown-path';
import { loadSettings } from './workspace';

/** Where a path leads, be it absolute or relative to the workspace, and whether or not anything is there. */
export function realPlace(path: string): Promise<string> {
  return destination(resolve(workspaceRoot(), path));
}

/** The same, relative to the workspace. It is absolute for a path that leads outside. */
export async function placeInWorkspace(path: string): Promise<string> {
  return shownPath(await realPlace(path), await realPlace('.'));
}

/** The innermost first. */
async function claims(): Promise<{ team: string; place: string }[]> {
  const declared = Object.entries(loadSettings().teams).flatMap(([team, { paths }]) =>
    paths.map(async (path) => ({ team, place: await realPlace(path) })),
  );
  return (await Promise.all(declared)).sort((a, b) => b.place.length - a.place.length);
}

/** For each path, the team that `skillgauge.yaml` gives it to, as spelled there; null where it names none. A link goes by its target. */
export async function declaredOwners(paths: string[]): Promise<(string | null)[]> {
  const all = await claims();
  if (all.length === 0) return paths.map(() => null);
  const places = await Promise.all(paths.map(realPlace));
  return places.map((real) => all.find(({ place }) => isWithin(real, place))?.team ?? null);
}

/** Where a skill's files are on disk, given their paths within it. */
export function filesOfSkill(main: string, files: readonly { path: string }[]): string[] {
  return files.map(({ path }) => join(dirname(main), path === SKILL_FILE ? basename(main) : path));
}
