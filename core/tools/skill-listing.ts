import { referenceTo } from '@/core/connectors/variables';
import { listingEntry } from '@/core/skills/listing';
import type { SkillSnapshot } from '@/core/skills/skill';

type Listed = Pick<SkillSnapshot, 'name' | 'description'>;

/**
 * What the system prompt says of the skills. `variables[i]` are the names that `skills[i]` declares.
 * With the skills taken away the names remain, so that a baseline can still reach the same systems.
 */
export function skillListing(skills: Listed[], variables: string[][]): string {
  if (skills.length === 0) {
    const names = [...new Set(variables.flat())];
    return names.length === 0 ? '' : `Variables for http_request: ${references(names)}`;
  }
  const lines = skills.flatMap((skill, index) => {
    const names = variables[index] ?? [];
    const entry = listingEntry(skill);
    return names.length === 0 ? entry : [entry, `  Variables: ${references(names)}`];
  });
  const lead = 'When a skill fits the request, load it with read_skill and follow it.';
  return [lead, '<available_skills>', ...lines, '</available_skills>'].join('\n');
}

/** The same with other skills among them. It goes by name, so that no skill's place gives it away. */
export function listingAmong(skills: Listed[], variables: string[][], others: Listed[]): string {
  const own = new Map(skills.map(({ name }, index) => [name, variables[index] ?? []]));
  const all = [...skills, ...others.filter(({ name }) => !own.has(name))].sort((a, b) => (a.name < b.name ? -1 : 1));
  return skillListing(
    all,
    all.map(({ name }) => own.get(name) ?? []),
  );
}

function references(names: string[]): string {
  return names.map((name) => referenceTo(name)).join(', ');
}
