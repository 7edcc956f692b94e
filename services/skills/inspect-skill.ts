import type { Actor } from '@/core/access/actor';
import { tokenCounter } from '@/core/count-tokens';
import type { LintFinding } from '@/core/skills/lint/finding';
import { lintSkill } from '@/core/skills/lint/lint-skill';
import { type SkillTokens, skillTokens } from '@/core/skills/skill-tokens';
import type { SkillSummary } from '@/core/skills/views';
import { findSkillVersion } from './get-version';
import { pathOnDisk } from './place-skill';

/** What a skill's current version costs, and what lint finds in it. */
export async function inspectSkill(
  actor: Actor,
  skill: SkillSummary,
): Promise<{ tokens: SkillTokens; findings: LintFinding[] }> {
  const [version, count] = await Promise.all([findSkillVersion(actor, skill), tokenCounter()]);
  const findings = version.seen_in_traffic ? [] : lintSkill(version, pathOnDisk(skill), count);
  return { tokens: skillTokens(version, count), findings };
}
