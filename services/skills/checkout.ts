import { diskTree } from '@/adapters/files/file-tree';
import { type LocatedSkill, readSkill } from '@/adapters/files/skill-folder';
import type { Actor } from '@/core/access/actor';
import { pg } from '@/db/client';
import { isOpenTo } from '@/services/access/file-owners';
import { listSkills } from './list-skills';
import { pathOnDisk } from './place-skill';

interface SkillName {
  team: string;
  name: string;
}

/** Where the skill's SKILL.md was last seen; null if it never was on this machine, or the place is another team's now. */
export async function checkoutPath(actor: Actor, { team, name }: SkillName): Promise<string | null> {
  const [skill] = await listSkills(actor, { team, name });
  const path = skill && pathOnDisk(skill);
  return path && (await isOpenTo(team, path)) ? path : null;
}

/** The skill as it is now in that place; null if nothing is there. */
export async function findCheckout(actor: Actor, skill: SkillName): Promise<LocatedSkill | null> {
  const path = await checkoutPath(actor, skill);
  return path && (await diskTree.find(path)) ? readSkill(diskTree, path, skill.name) : null;
}

/** Lets one change to a skill's files happen at a time, across processes. `work` may use `db()`, but not `pg()`. */
export async function withSkillLock<Result>({ team, name }: SkillName, work: () => Promise<Result>): Promise<Result> {
  const { result } = await pg().begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(hashtextextended(${`skill ${team} ${name}`}, 0))`;
    return { result: await work() };
  });
  return result;
}
