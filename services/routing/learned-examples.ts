import type { Actor } from '@/core/access/actor';
import type { Candidate } from '@/core/routing/routing';
import { trafficName } from '@/core/skills/loads';
import { pg } from '@/db/client';
import { listTeams } from '@/services/teams/list-teams';

const NEWEST_LOADS = 100;

/**
 * Adds to each skill's examples the requests for which real traffic loaded it, in captures that are not failing. One
 * team's skill may serve another's agents, so the actor's other teams count, unless they have their own of that name.
 */
export async function withLearnedExamples(
  actor: Actor,
  team: string,
  skills: readonly Candidate[],
): Promise<Candidate[]> {
  const readable = (await listTeams(actor)).map(({ name }) => name);
  const rows = await pg()<{ skill: string; prompts: string[] }[]>`
    select wanted.skill, array_agg(distinct loads.prompt) as prompts
    from unnest(${[...new Set(skills.map(({ name }) => trafficName(name)))]}::text[]) as wanted (skill)
    cross join lateral (
      select prompt from skill_loads join captures on captures.id = capture_id
      where skill = wanted.skill and skill_loads.team = any(${readable}::text[]) and prompt is not null and failure_kind is null
        and (skill_loads.team = ${team} or not exists (
          select from skills join skill_versions on skill_id = skills.id where team = skill_loads.team and name = skill and not seen_in_traffic))
      order by skill_loads.timestamp desc limit ${NEWEST_LOADS}
    ) loads
    group by wanted.skill`;
  const learned = new Map(rows.map(({ skill, prompts }) => [skill, prompts]));
  return skills.map((skill) => ({
    ...skill,
    examples: [...new Set([...skill.examples, ...(learned.get(trafficName(skill.name)) ?? [])])],
  }));
}
