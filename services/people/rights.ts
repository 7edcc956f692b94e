import type { Actor } from '@/core/access/actor';
import type { Person, Rights } from '@/core/access/person';
import type { AuditEvent } from '@/core/audit/audit-entry';
import { SkillgaugeError } from '@/core/errors';
import type { Transaction } from '@/db/client';
import { users } from '@/db/schema/users';
import { findPerson, IS_SERVER_ADMIN, type Who } from '@/services/access/person-rows';
import { recordAudit } from '@/services/audit/record-audit';
import { authorizeAnywhere, may } from '@/services/authorize';

/** Whether the actor administers all of these rights, so that handing them out or taking them over gains it nothing. */
export function covers(actor: Actor, { admin, teams }: Rights): boolean {
  return actor.admin || (!admin && teams.length > 0 && teams.every(({ team }) => may(actor, 'administer', team)));
}

/** A person or an invitation as the actor may see it: with its own teams only, and not at all without one. */
export function seenBy<Held extends Rights>(actor: Actor, held: Held): (Held & { manageable: boolean })[] {
  const teams = held.teams.filter(({ team }) => may(actor, 'administer', team));
  return actor.admin || teams.length > 0 ? [{ ...held, teams, manageable: covers(actor, held) }] : [];
}

/** Someone outside the actor's teams looks the same as someone who has no account. */
export async function requirePerson(actor: Actor, who: Who, tx: Transaction): Promise<Person> {
  authorizeAnywhere(actor, 'administer');
  const person = await findPerson(who, tx);
  if (person && seenBy(actor, person).length > 0) return person;
  throw new SkillgaugeError('not_found', `There is no account for "${'id' in who ? who.id : who.email}".`);
}

export function authorizeAccount(actor: Actor, person: Person, action: string): void {
  if (covers(actor, person)) return;
  throw new SkillgaugeError(
    'forbidden',
    `Only a server admin may ${action} someone who has rights outside your teams.`,
  );
}

export async function keepAnAdmin(leaving: Person, tx: Transaction): Promise<void> {
  if (!leaving.admin || (await tx.$count(users, IS_SERVER_ADMIN)) > 1) return;
  throw new SkillgaugeError('conflict', `${leaving.name} is the last server admin. Make someone else one first.`);
}

/** One entry for each right, so that a team's admins see what concerns their team and nothing of the others. */
export async function auditRights(
  actor: Actor,
  event: Pick<AuditEvent, 'action' | 'target'>,
  { admin, teams }: Rights,
  tx: Transaction,
): Promise<void> {
  for (const { team, role } of teams) await recordAudit(actor, { ...event, team, detail: { role } }, tx);
  if (!admin && teams.length > 0) return;
  await recordAudit(actor, { ...event, team: null, detail: admin ? { role: 'server admin' } : {} }, tx);
}
