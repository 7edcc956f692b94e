import type { Actor } from '@/core/access/actor';
import { diffSkills } from '@/core/skills/diff-skills';
import type { SkillDiff } from '@/core/skills/skill-diff';
import { skillPatch } from '@/core/skills/skill-patch';
import { findSkillVersion } from './get-version';

export interface VersionDiff extends SkillDiff {
  name: string;
  from: number;
  to: number;
  /** The same change as a unified patch, to apply in the skill's folder. */
  patch: string;
}

/** `to` is the current version unless given, and `from` the one numbered before it. */
export async function diffSkillVersions(
  actor: Actor,
  { name, team, from, to }: { name: string; team?: string; from?: number; to?: number },
): Promise<VersionDiff> {
  const next = await findSkillVersion(actor, { name, team, version: to });
  const numbers = { to: next.version as number, from: from ?? Math.max(1, (next.version as number) - 1) };
  const old = await findSkillVersion(actor, { name, team, version: numbers.from });
  return { name, ...numbers, ...diffSkills(old, next), patch: skillPatch(old, next) };
}
