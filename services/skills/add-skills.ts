import { basename } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { diskTree } from '@/adapters/files/file-tree';
import { findSkillsIn } from '@/adapters/files/find-skills';
import { shownPath } from '@/adapters/files/shown-path';
import { type LocatedSkill, readSkill } from '@/adapters/files/skill-folder';
import { skillHistory } from '@/adapters/git/skill-history';
import type { Actor } from '@/core/access/actor';
import { isSkillgaugeError } from '@/core/errors';
import { groupBy } from '@/core/group-by';
import { maskSecrets } from '@/core/secrets/mask';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { areRevisions } from '@/core/skills/skill-name';
import type { SkillSummary } from '@/core/skills/views';
import { ownerOf } from '@/services/access/file-owners';
import { assertSkillOpenTo } from '@/services/access/ownership';
import { authorize } from '@/services/authorize';
import { withTeamNamed } from '@/services/team-named';
import { listSkills } from './list-skills';
import { findNamesake, isStillSkill, pathOnDisk } from './place-skill';
import { recordSkillVersion } from './record-version';

export interface AddOptions {
  team?: string;
  name?: string;
  /** Records the states that git has of each skill first. */
  history?: boolean;
  /** Where the files came from, to be shown beside the version. */
  source?: string;
}

export interface AddedSkill {
  name: string;
  team: string;
  description: string;
  version: number | null;
  path: string;
  /** The version that was current before; null for a new skill. */
  previous_version: number | null;
  /** Set if that version came from another file, which may be another skill of the same name. */
  previous_path: string | null;
  /** Set if it is kept under another name than its own, which this other file holds. */
  namesake: { name: string; path: string } | null;
  /** With `history`, the versions that its commits are, oldest first. */
  history?: number[];
}

export interface AddReport {
  skills: AddedSkill[];
  rejected: { file: string; reason: string }[];
}

interface Place extends Pick<AddedSkill, 'name' | 'namesake'> {
  /** The file that approvals write to. A copy leaves that to the original. */
  home: string;
}

/** `foundTogether` tells whether a search has just come upon that file as well. */
async function placeOf(
  actor: Actor,
  skill: LocatedSkill,
  library: SkillSummary[],
  foundTogether: (path: string) => boolean,
): Promise<Place> {
  const place = { name: skill.snapshot.name, namesake: null, home: skill.path };
  const owners = library.filter((stored) => pathOnDisk(stored) === skill.path);
  if (owners.some(({ name }) => name === place.name)) return place;
  for (const owner of owners) if (await isStillSkill(actor, owner, place.name)) return { ...place, name: owner.name };

  const other = await findNamesake(skill, library);
  if (other === null) return place;
  if (other.snapshot.hash === skill.snapshot.hash) return { ...place, home: other.path };
  const bothFolders = [skill, other].every(({ path }) => basename(path) === SKILL_FILE);
  if (!bothFolders || (!foundTogether(other.path) && areRevisions(skill.snapshot, other.snapshot))) return place;
  return {
    ...place,
    name: other.free_name,
    namesake: { name: place.name, path: shownPath(other.path, workspaceRoot()) },
  };
}

async function recordHistory(actor: Actor, path: string, name: string, team: string): Promise<number[]> {
  const versions = new Set<number>();
  for await (const { snapshot, commit, subject, author, date } of skillHistory(path, name)) {
    const made = { source: `${commit.slice(0, 7)} ${subject}`, created_by: author, created_at: date };
    versions.add((await recordSkillVersion(actor, snapshot, { team, made, from_disk: true })).version ?? 0);
  }
  return [...versions];
}

/** Records every skill at or below the paths, in order. One that cannot be read does not stop the others. */
export async function addSkills(actor: Actor, paths: string[], given: AddOptions = {}): Promise<AddReport> {
  const options = await withTeamNamed(actor, given);
  const { source } = options;
  authorize(actor, 'change', options.team);
  const libraries = groupBy(await listSkills(actor, { withRemoved: true }), ({ team }) => team);
  const searched = new Set<string>();

  async function add(file: string): Promise<AddedSkill> {
    const skill = await readSkill(diskTree, file, options.name);
    const team = options.team ?? (await ownerOf(skill.path)) ?? actor.team;
    await assertSkillOpenTo(actor, team, skill);
    const library = libraries.get(team) ?? [];
    libraries.set(team, library);
    const { name, namesake, home } = options.name
      ? { name: options.name, namesake: null, home: skill.path }
      : await placeOf(actor, skill, library, (path) => searched.has(path));
    if (!paths.includes(file)) searched.add(skill.path);
    const previous = library.find((stored) => stored.name === name && !stored.seen_in_traffic);
    const history = options.history ? await recordHistory(actor, skill.path, name, team) : undefined;
    const { description, version } = await recordSkillVersion(
      actor,
      { ...skill.snapshot, name },
      { team, path: home, made: { source } },
    );
    library.unshift(...(await listSkills(actor, { team, name })));
    const path = shownPath(skill.path, workspaceRoot());
    const previous_path = previous && previous.path !== path && previous.version !== version ? previous.path : null;
    return {
      name,
      team,
      description: maskSecrets(description),
      version,
      path,
      previous_version: previous?.version ?? null,
      previous_path,
      namesake,
      history,
    };
  }

  const report: AddReport = { skills: [], rejected: [] };
  for (const file of await findSkillsIn(paths)) {
    try {
      report.skills.push(await add(file));
    } catch (error) {
      if (!isSkillgaugeError(error)) throw error;
      report.rejected.push({ file, reason: error.message });
    }
  }
  return report;
}
