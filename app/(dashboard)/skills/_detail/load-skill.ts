import { createLoader, type inferParserType, parseAsInteger, parseAsString } from 'nuqs/server';
import type { Actor } from '@/core/access/actor';
import type { RunListing } from '@/core/runs/run';
import type { SkillVersion } from '@/core/skills/skill';
import type { SkillDetail } from '@/core/skills/views';
import { countSkillRuns, listSkillRuns } from '@/services/runs/list-skill-runs';
import { getSkill } from '@/services/skills/get-skill';
import { findSkillVersion } from '@/services/skills/get-version';
import { listSkills } from '@/services/skills/list-skills';
import { syncWorkspace } from '@/services/skills/sync-workspace';

const skillParams = { team: parseAsString, from: parseAsInteger, to: parseAsInteger, benchmark: parseAsString };

export const loadSkillParams = createLoader(skillParams);

export interface SkillView {
  skill: SkillDetail;
  /** Null where one version is shown on its own. */
  from: SkillVersion | null;
  to: SkillVersion;
  /** The latest of every version, newest first. */
  runs: RunListing[];
  /** By version id. */
  runCounts: Map<string, number>;
}

/** By default, the current version against the one before it, in the actor's team or else the first that has it. */
export async function loadSkill(
  actor: Actor,
  name: string,
  params: inferParserType<typeof skillParams>,
): Promise<SkillView> {
  await syncWorkspace(actor);
  const all = await listSkills(actor, { name });
  const folders = all.filter(({ seen_in_traffic }) => !seen_in_traffic);
  const owners = (folders.length > 0 ? folders : all).map((skill) => skill.team);
  const team = params.team ?? (owners.includes(actor.team) ? actor.team : owners[0]);
  const skill = await getSkill(actor, name, team);
  const target = params.to ?? skill.version;
  const source = params.from ?? skill.versions.find(({ version }) => version < target)?.version ?? 0;
  const [from, to, runs, runCounts] = await Promise.all([
    source === 0 || source === target ? null : findSkillVersion(actor, { name, team, version: source }),
    findSkillVersion(actor, { name, team, version: target }),
    listSkillRuns(actor, skill),
    countSkillRuns(actor, skill),
  ]);
  return { skill, from, to, runs, runCounts };
}
