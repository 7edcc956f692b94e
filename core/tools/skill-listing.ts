import { referenceTo } from '@/core/connectors/variables';
import { listingEntry } from '@/core/skills/listing';
import type { SkillSnapshot } from '@/core/skills/skill';

/**
 * What the system prompt says of the skills. `variables[i]` are the names that `skills[i]` declares.
 * With the skills taken away the names remain, so that a baseline can still reach the same systems.
 */
export function skillListing(skills: SkillSnapshot[], variables: string[][]): string {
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

function references(names: string[]): string {
  return names.map((name) => referenceTo(name)).join(', ');
}
