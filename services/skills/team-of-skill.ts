import type { Actor } from '@/core/access/actor';
import { ownerOf } from '@/services/access/file-owners';
import { teamNamed } from '@/services/team-named';
import { listSkills } from './list-skills';

/** The team that is named, else the skill's file's owner, else the only one that has it, else the actor's. */
export async function teamOfSkill(actor: Actor, name: string, named?: string): Promise<string> {
  if (named !== undefined) return teamNamed(actor, named);
  const all = await listSkills(actor, { name });
  const folders = all.filter(({ seen_in_traffic }) => !seen_in_traffic);
  const kept = folders.length > 0 ? folders : all;
  const owners = await Promise.all(kept.map(({ path }) => path && ownerOf(path)));
  const owned = kept.filter(({ team }, index) => team === owners[index]);
  const [only, another] = owned.length > 0 ? owned : kept;
  return only && !another ? only.team : actor.team;
}
