import { filesOfSkill, placeInWorkspace, realPlace } from '@/adapters/files/file-owners';
import { diskTree } from '@/adapters/files/file-tree';
import type { LocatedSkill } from '@/adapters/files/skill-folder';
import { checkTeamPaths } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';
import { messageOf, SkillgaugeError } from '@/core/errors';
import { SETTINGS_FILE } from '@/core/settings/settings';
import { may } from '@/services/authorize';
import { ownerOf, ownersOf } from './file-owners';

/** While a team's path does not exist, unowned files are refused: one may be that team's, misspelled or moved. */
async function assertMeantForAll(actor: Actor, path: string): Promise<void> {
  try {
    checkTeamPaths();
  } catch (error) {
    if (!(await diskTree.find(await realPlace(path)))) return;
    const cause = actor.admin ? messageOf(error) : `${SETTINGS_FILE} gives a team a path that does not exist`;
    throw new SkillgaugeError('invalid', `${cause}. Until that is fixed, files that no team owns cannot be used.`);
  }
}

/** Refuses files that `skillgauge.yaml` gives to another team than this one. Only its readers are told its name. */
export async function assertOpenTo(actor: Actor, team: string, paths: string[]): Promise<void> {
  const owners = await ownersOf(paths);
  const unowned = paths[owners.indexOf(null)];
  if (unowned !== undefined) await assertMeantForAll(actor, unowned);
  const owner = owners.find((found) => found !== null && found !== team);
  if (!owner) return;
  const file = await placeInWorkspace(paths[0] ?? '');
  const whom = may(actor, 'read', owner) ? `the team "${owner}"` : 'another team';
  throw new SkillgaugeError('forbidden', `${SETTINGS_FILE} gives ${file} to ${whom}, so "${team}" may not use it.`);
}

/** A skill is all the files of its folder, so one that holds another team's folder is closed too. */
export function assertSkillOpenTo(actor: Actor, team: string, { path, snapshot }: LocatedSkill): Promise<void> {
  return assertOpenTo(actor, team, [path, ...filesOfSkill(path, snapshot.files)]);
}

export function ownerAdvice(team: string, path: string): string {
  return `give it an owner in ${SETTINGS_FILE}: teams: { ${JSON.stringify(team)}: { paths: [${JSON.stringify(path)}] } }`;
}

/** A file that no team owns may be rewritten only by somebody who may make changes in every team that relies on it. */
export async function assertNotShared(actor: Actor, team: string, path: string, reliant: string[]): Promise<void> {
  if (reliant.every((other) => may(actor, 'change', other)) || (await ownerOf(path)) !== null) return;
  const shown = await placeInWorkspace(path);
  throw new SkillgaugeError(
    'forbidden',
    `Another team relies on ${shown} too, so "${team}" may not rewrite it. Ask a server admin to, or ${ownerAdvice(team, shown)}`,
  );
}
