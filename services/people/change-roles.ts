import { and, eq } from 'drizzle-orm';
import { z } from 'zod';
import { type Actor, LOCAL_ACTOR, TEAM_ROLES, type TeamRole } from '@/core/access/actor';
import { nameSchema } from '@/core/access/fields';
import { OWNER, outranks, type Person, type Rights, roleIn } from '@/core/access/person';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import type { Transaction } from '@/db/client';
import { memberships } from '@/db/schema/memberships';
import { users } from '@/db/schema/users';
import { revokeKeysBeyond } from '@/services/access/keys';
import { changePeople, findPerson, rightsByHand, type Who } from '@/services/access/person-rows';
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

export async function storeRole(
  tx: Transaction,
  user_id: string,
  team: string,
  role: TeamRole | null,
  from_groups = false,
): Promise<void> {
  await tx
    .delete(memberships)
    .where(and(eq(memberships.user_id, user_id), eq(memberships.team, team), eq(memberships.from_groups, from_groups)));
  if (role === null) return;
  await ensureTeam(team, tx);
  await tx.insert(memberships).values({ user_id, team, role, from_groups });
}

/** Lowering a role that came from a group gives nothing by hand, which would outlast the group. */
async function setRole(person: Person, team: string, role: TeamRole | null, tx: Transaction): Promise<void> {
  const held = person.teams.find((membership) => membership.team === team);
  const lowersGroupRole = role !== null && held?.from_groups && outranks(held.role, role);
  await storeRole(tx, person.id, team, lowersGroupRole ? role : null, true);
  const byHand = roleIn(await rightsByHand(person, tx), team);
  if (!lowersGroupRole || (byHand && outranks(byHand, role))) await storeRole(tx, person.id, team, role);
}

/** Replaces what a person's groups give them, and revokes the keys that could then do more than they can. */
export async function storeGroupRights(before: Person, rights: Rights, tx: Transaction): Promise<Person> {
  const { id } = before;
  await tx.update(users).set({ group_admin: rights.admin }).where(eq(users.id, id));
  await tx.delete(memberships).where(and(eq(memberships.user_id, id), eq(memberships.from_groups, true)));
  // From the least to the most, so that the highest role in a team is the one that stays.
  for (const role of TEAM_ROLES) {
    for (const { team } of rights.teams.filter((given) => given.role === role))
      await storeRole(tx, id, team, role, true);
  }
  const after = (await findPerson({ id }, tx)) as Person;
  const roleOf = (person: Person, team: string | null): string =>
    (team === null ? person.admin && 'server admin' : roleIn(person, team)) || 'none';
  for (const team of new Set([null, ...[...before.teams, ...after.teams].map((membership) => membership.team)])) {
    const detail = { from: roleOf(before, team), to: roleOf(after, team), by: 'groups at sign-in' };
    if (detail.from === detail.to) continue;
    await recordAudit(LOCAL_ACTOR, { action: 'role.change', team, target: after.email ?? after.name, detail }, tx);
  }
  await revokeKeysBeyond(LOCAL_ACTOR, id, after, tx);
  return after;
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
  await tx.update(users).set({ admin, group_admin: false }).where(eq(users.id, person.id));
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
      await setRole(person, team, role, tx);
      await dropLinks(tx, person, (link) => roleIn(link, team) !== null);
      const detail = { from: before ?? 'none', to: role ?? 'none' };
      await recordAudit(actor, { action: 'role.change', team, target: person.email ?? person.name, detail }, tx);
    }
    const after = (await findPerson({ id: person.id }, tx)) as Person;
    await revokeKeysBeyond(actor, after.id, after, tx);
    return { admin: after.admin, teams: seenBy(actor, after)[0]?.teams ?? [] };
  });
}
