import { and, eq } from 'drizzle-orm';
import { z } from 'zod';
import { type Actor, TEAM_ROLES, type TeamRole } from '@/core/access/actor';
import { nameSchema } from '@/core/access/fields';
import { OWNER, type Person, type Rights, roleIn } from '@/core/access/person';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import type { Transaction } from '@/db/client';
import { memberships } from '@/db/schema/memberships';
import { users } from '@/db/schema/users';
import { revokeKeysBeyond } from '@/services/access/keys';
import { changePeople, findPerson, type Who } from '@/services/access/person-rows';
import { recordAudit } from '@/services/audit/record-audit';
import { authorize, authorizeAdmin } from '@/services/authorize';
import { withTeamNamed } from '@/services/team-named';
import { ensureTeam } from '@/services/teams/ensure-team';
import { dropLinks } from './account-links';
import { keepAnAdmin, requirePerson, seenBy } from './rights';

/** What it leaves out stays as it is. A null role takes the person out of that team. */
const roleChangeSchema = z.object({
  admin: z.boolean().optional(),
  teams: z.array(z.object({ team: nameSchema, role: z.enum(TEAM_ROLES).nullable() })).default([]),
});

export type RoleChange = z.input<typeof roleChangeSchema>;

export async function storeRole(tx: Transaction, user_id: string, team: string, role: TeamRole | null): Promise<void> {
  await tx.delete(memberships).where(and(eq(memberships.user_id, user_id), eq(memberships.team, team)));
  if (role === null) return;
  await ensureTeam(team, tx);
  await tx.insert(memberships).values({ user_id, team, role });
}

async function setServerAdmin(actor: Actor, person: Person, admin: boolean, tx: Transaction): Promise<void> {
  authorizeAdmin(actor, 'choose the server admins');
  if (person.id === OWNER.id) {
    throw new SkillgaugeError(
      'conflict',
      'The owner is always a server admin, since the printed link signs in as them.',
    );
  }
  await keepAnAdmin(person, tx);
  await tx.update(users).set({ admin }).where(eq(users.id, person.id));
  await dropLinks(tx, person, (link) => link.admin);
  const detail = admin ? { from: 'none', to: 'server admin' } : { from: 'server admin', to: 'none' };
  await recordAudit(actor, { action: 'role.change', team: null, target: person.email ?? person.name, detail }, tx);
}

/** Resolves with the person's rights as the actor sees them afterwards. */
export async function changeRoles(actor: Actor, who: Who, given: RoleChange): Promise<Rights> {
  const { admin, teams: named } = parseInput(roleChangeSchema, given);
  const teams = await Promise.all(named.map((wanted) => withTeamNamed(actor, wanted)));
  return changePeople(async (tx) => {
    const person = await requirePerson(actor, who, tx);
    if (admin !== undefined && admin !== person.admin) await setServerAdmin(actor, person, admin, tx);
    for (const [team, role] of new Map(teams.map((wanted) => [wanted.team, wanted.role]))) {
      authorize(actor, 'administer', team);
      const before = roleIn(person, team);
      if (role === before) continue;
      await storeRole(tx, person.id, team, role);
      await dropLinks(tx, person, (link) => roleIn(link, team) !== null);
      const detail = { from: before ?? 'none', to: role ?? 'none' };
      await recordAudit(actor, { action: 'role.change', team, target: person.email ?? person.name, detail }, tx);
    }
    const after = (await findPerson({ id: person.id }, tx)) as Person;
    await revokeKeysBeyond(actor, after.id, after, tx);
    return { admin: after.admin, teams: seenBy(actor, after)[0]?.teams ?? [] };
  });
}
