import { groupBy } from '@/core/group-by';
import { trafficName } from './skill-calls';
import type { SkillSummary } from './views';

type Listed = Pick<SkillSummary, 'name' | 'team' | 'seen_in_traffic'>;

/**
 * Every team whose agents load a skill gets a copy of its text in its own library. In a list of several teams' skills,
 * this leaves those copies out, and names their teams on the skill that has a folder, or else on the first copy.
 */
export function foldSeenCopies<Skill extends Listed>(skills: Skill[]): (Skill & { also_seen_in: string[] })[] {
  const byName = groupBy(skills, ({ name }) => trafficName(name));
  return skills.flatMap((skill) => {
    const namesakes = byName.get(trafficName(skill.name)) ?? [];
    const main = namesakes.find(({ seen_in_traffic }) => !seen_in_traffic) ?? namesakes[0];
    if (skill !== main) return skill.seen_in_traffic ? [] : { ...skill, also_seen_in: [] };
    const copies = namesakes.filter(({ team, seen_in_traffic }) => seen_in_traffic && team !== skill.team);
    return { ...skill, also_seen_in: copies.map(({ team }) => team) };
  });
}
