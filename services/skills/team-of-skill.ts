import { ownerOf } from '@/adapters/files/file-owners';
import type { Actor } from '@/core/access/actor';
import { listSkills } from './list-skills';

/** The team that is meant when a skill is named alone: its file's owner, else the only one that has it, else the actor's. */
export async function teamOfSkill(actor: Actor, name: string): Promise<string> {
  const kept = await listSkills(actor, { name });
  const owners = await Promise.all(kept.map(({ path }) => path && ownerOf(path)));
  const owned = kept.filter(({ team }, index) => team === owners[index]);
  const [only, another] = owned.length > 0 ? owned : kept;
  return only && !another ? only.team : actor.team;
}
