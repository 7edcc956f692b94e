import type { Actor } from '@/core/access/actor';
import type { Method, Takeover } from '@/core/routing/routing';
import { findTakeovers } from '@/core/routing/takeovers';
import { getSkill } from '@/services/skills/get-skill';
import type { Scope } from './benchmark-scope';
import { libraryScope } from './library-scope';

export interface SkillChange {
  name: string;
  /** Null for a new skill. */
  previous_version: number | null;
}

/** What skills that were just recorded take from the rest of the library. */
export async function takeoversBy(
  actor: Actor,
  changes: readonly SkillChange[],
  team: string = actor.team,
): Promise<Takeover[]> {
  const previous = new Map<string, string | null>();
  for (const { name, previous_version } of changes) {
    if (previous.has(name)) continue;
    const skill = previous_version === null ? null : await getSkill(actor, name, team);
    const description = skill?.versions.find(({ version }) => version === previous_version)?.description ?? null;
    if (description !== skill?.description) previous.set(name, description);
  }
  if (previous.size === 0) return [];
  const { candidates, probes } = await libraryScope(actor, team);
  return findTakeovers(candidates, probes, previous);
}

/** What a skill takes with its description as it is, against the one before it or against the library without it. */
export async function takeoversOf(
  actor: Actor,
  { team, candidates, probes }: Scope,
  name: string,
  method?: Method,
): Promise<Takeover[]> {
  const skill = await getSkill(actor, name, team);
  const earlier = skill.versions.find(
    ({ version, description }) => version < skill.version && description !== skill.description,
  );
  return findTakeovers(candidates, probes, new Map([[name, earlier?.description ?? null]]), method);
}
