import type { Actor } from '@/core/access/actor';
import { tokenCounter } from '@/core/count-tokens';
import { comparable } from '@/core/skills/comparable';
import { diffSkills } from '@/core/skills/diff-skills';
import type { SkillDiff } from '@/core/skills/skill-diff';
import { skillPatch } from '@/core/skills/skill-patch';
import { type SkillTokens, skillTokens } from '@/core/skills/skill-tokens';
import { getSkill } from './get-skill';
import { findSkillVersion } from './get-version';
import { teamOfSkill } from './team-of-skill';

export interface VersionDiff extends SkillDiff {
  name: string;
  from: number;
  to: number;
  /** The same change as a unified patch, to apply in the skill's folder. */
  patch: string;
  tokens: { from: SkillTokens; to: SkillTokens };
}

/** `to` is the current version unless given, and `from` the one numbered before it (for v1, the highest). */
export async function diffSkillVersions(
  actor: Actor,
  { name, team: named, from, to }: { name: string; team?: string; from?: number; to?: number },
): Promise<VersionDiff> {
  const team = await teamOfSkill(actor, name, named);
  const skill = await getSkill(actor, name, team);
  const target = to ?? skill.version;
  const numbers = {
    from: from ?? (skill.versions.find(({ version }) => version < target) ?? skill.versions[0])?.version ?? target,
    to: target,
  };
  const wanted = await findSkillVersion(actor, { name, team, version: numbers.to });
  const [old, next] = comparable(await findSkillVersion(actor, { name, team, version: numbers.from }), wanted);
  const count = await tokenCounter();
  const tokens = { from: skillTokens(old, count), to: skillTokens(next, count) };
  return { name, ...numbers, ...diffSkills(old, next), patch: skillPatch(old, next), tokens };
}
