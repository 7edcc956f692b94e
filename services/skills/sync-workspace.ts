import { workspaceRoot } from '@/adapters/env';
import { diskTree } from '@/adapters/files/file-tree';
import { shownPath } from '@/adapters/files/shown-path';
import { readSkill } from '@/adapters/files/skill-folder';
import { findWorkspaceSkills, skillState } from '@/adapters/files/workspace-skills';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { isSkillgaugeError } from '@/core/errors';
import { groupBy } from '@/core/group-by';
import { isUnclosed } from '@/core/skills/parse-skill';
import { hashWithoutModes } from '@/core/skills/snapshot';
import type { SkillSummary } from '@/core/skills/views';
import { ownersOf } from '@/services/access/file-owners';
import { may } from '@/services/authorize';
import { getSkill } from './get-skill';
import { listSkills } from './list-skills';
import { findNamesake, isStillSkill, pathOnDisk } from './place-skill';
import { recordSkillVersion } from './record-version';
import { recoverSkills } from './recover-skills';

/** The files are the owner's, whoever happens to be looking when they are read. */
export const WORKSPACE: Actor = { ...LOCAL_ACTOR, name: 'workspace' };

export interface SyncReport {
  /** Files that could not be taken in, and skills that had to be given another name, as sentences. */
  notices: string[];
}

/** Of the team that a new file goes to. */
interface Library {
  team: string;
  skills: SkillSummary[];
}

/** Returns a notice if the name was taken. */
async function recordNew(path: string, { team, skills: library }: Library): Promise<string | null> {
  const skill = await readSkill(diskTree, path);
  const { name, hash, files } = skill.snapshot;
  const namesake = await findNamesake(skill, library);
  // A copy, as for a second agent, is no other skill.
  const hashes = [hash, hashWithoutModes(files)];
  if (namesake && (await getSkill(WORKSPACE, name, team)).versions.some((version) => hashes.includes(version.hash)))
    return null;
  const kept = await recordSkillVersion(
    WORKSPACE,
    { ...skill.snapshot, name: namesake?.free_name ?? name },
    { team, path },
  );
  library.unshift(...(await listSkills(WORKSPACE, kept)));
  return (
    namesake &&
    `${shownPath(path, workspaceRoot())} has the name of another skill, "${name}", so it is kept as "${kept.name}".`
  );
}

async function syncFile(
  path: string,
  owners: SkillSummary[],
  library: Library,
  quietMs: number,
): Promise<string | null> {
  const state = await skillState(path);
  if (quietMs > 0 && Date.now() - state.changed_at < quietMs) return null;
  const outdated = owners.filter(({ hash, hash_with_modes }) => (hash_with_modes ?? hash) !== state.hash);
  if (owners.length > 0 && outdated.length === 0) return null;
  if (isUnclosed((await readSkill(diskTree, path)).snapshot.text)) {
    return `${shownPath(path, workspaceRoot())}: The frontmatter is never closed. It is added once it ends with "---".`;
  }
  let owned = outdated.length < owners.length;
  for (const owner of outdated) {
    if (!(await isStillSkill(WORKSPACE, owner, state.name))) continue;
    if (!owner.removed) {
      const { snapshot } = await readSkill(diskTree, path, owner.name);
      await recordSkillVersion(WORKSPACE, snapshot, { team: owner.team, path });
    }
    owned = true;
  }
  return owned ? null : recordNew(path, library);
}

/**
 * Takes in the workspace's skills, the edits to every skill that was read from this disk, and then the texts that traffic
 * has shown. A skill that changed within `quietMs` is left for later.
 */
export async function syncWorkspace(actor: Actor, { quietMs = 0 }: { quietMs?: number } = {}): Promise<SyncReport> {
  const [stored, found] = await Promise.all([listSkills(WORKSPACE, { withRemoved: true }), findWorkspaceSkills()]);
  const byPath = groupBy(stored, pathOnDisk);
  const libraries = groupBy(stored, ({ team }) => team);
  const paths = [...new Set([...byPath.keys(), ...found])].filter((path) => path !== null);
  const declared = await ownersOf(paths);
  const notices: string[] = [];
  for (const [index, path] of paths.entries()) {
    const team = declared[index] ?? WORKSPACE.team;
    const owners = (byPath.get(path) ?? []).filter((skill) => skill.team === (declared[index] ?? skill.team));
    const skills = libraries.get(team) ?? [];
    libraries.set(team, skills);
    const notice = await syncFile(path, owners, { team, skills }, quietMs).catch((error: unknown) => {
      if (!isSkillgaugeError(error)) throw error;
      // A skill whose file has gone keeps its history.
      return error.code === 'not_found' ? null : error.message;
    });
    if (notice && may(actor, 'read', owners[0]?.team ?? team)) notices.push(notice);
  }
  await recoverSkills(actor);
  return { notices };
}
