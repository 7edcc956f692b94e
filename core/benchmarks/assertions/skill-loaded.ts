import { z } from 'zod';
import { asObject } from '@/core/json';
import { READ_SKILL } from '@/core/records/tool-names';
import type { AssertionOutcome, AssertionSubject } from './assertion-kind';
import { callsTo } from './tool-evidence';

export const skillLoadedSchema = z.strictObject({
  type: z.literal(['skill_loaded', 'skill_not_loaded']),
  skill: z.string().trim().min(1),
});

export function checkSkillLoaded(
  { type, skill }: z.infer<typeof skillLoadedSchema>,
  subject: AssertionSubject,
): AssertionOutcome {
  const wanted = type === 'skill_loaded';
  const loaded = new Set(
    callsTo(READ_SKILL, subject)
      .filter((call) => call.error === null)
      .map((call) => asObject(call.arguments).name),
  );
  return {
    passed: loaded.has(skill) === wanted,
    summary: skill,
    expected: `the skill ${skill} is ${wanted ? '' : 'not '}loaded`,
    actual: loaded.size === 0 ? 'no skill was loaded' : `loaded ${[...loaded].join(', ')}`,
  };
}
