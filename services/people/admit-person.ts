import { randomUUID } from 'node:crypto';
import { and, eq, or } from 'drizzle-orm';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { type Identity, isInDomains, rightsOfGroups } from '@/core/access/identity';
import type { OidcSettings } from '@/core/access/oidc-settings';
import { actorOf, hasRights, NO_RIGHTS, type Person, type Rights, roleIn } from '@/core/access/person';
import type { Refusal } from '@/core/access/refusals';
import { isSkillgaugeError } from '@/core/errors';
import type { Transaction } from '@/db/client';
import type { AccountLink } from '@/db/schema/account-links';
import { removedPeople } from '@/db/schema/removed-people';
import { userAccounts, userSessions, users } from '@/db/schema/users';
import { storeCredential } from '@/services/access/credentials';
import { changePeople, findPerson, rightsByHand } from '@/services/access/person-rows';
import { recordAudit } from '@/services/audit/record-audit';
import { findTeams } from '@/services/team-named';
import { grantInvitation } from './accept-invitation';
import { openLink } from './account-links';
import { storeGroupRights } from './change-roles';
import { covers } from './rights';

interface Applicant extends Identity {
  issuer: string;
  email: string;
}

async function linkedPerson(issuer: string, subject: string, tx: Transaction): Promise<Person | undefined> {
  const [link] = await tx
    .select({ id: userAccounts.userId })
    .from(userAccounts)
    .where(and(eq(userAccounts.providerId, issuer), eq(userAccounts.accountId, subject)));
  return link && findPerson(link, tx);
}

/** The provider's word on someone who is turned away also ends what its earlier word gave them. */
async function turnAway(person: Person | undefined, refusal: Refusal, tx: Transaction): Promise<Refusal> {
  if (person) {
    await storeGroupRights(person, NO_RIGHTS, tx);
    await tx.delete(userSessions).where(eq(userSessions.userId, person.id));
  }
  return refusal;
}

async function openInvitation(token: string, email: string, tx: Transaction): Promise<AccountLink | undefined> {
  const opened = await openLink('invitation', token, tx).catch((error: unknown) => {
    if (!isSkillgaugeError(error)) throw error;
  });
  return opened?.link.email === email ? opened.link : undefined;
}

/**
 * Whether someone who was removed has been invited back by an admin of all that their groups give them. One team's admin
 * cannot undo a removal that also keeps them out of other teams. `byHand` is of an account that an invitation has made since.
 */
async function isInvitedBack(
  fromGroups: Rights,
  byHand: Rights,
  invitation: AccountLink | undefined,
  tx: Transaction,
): Promise<boolean> {
  if (invitation) {
    const maker = invitation.created_by ? await findPerson({ id: invitation.created_by }, tx) : undefined;
    return covers(maker ? actorOf(maker) : LOCAL_ACTOR, {
      ...fromGroups,
      teams: [...fromGroups.teams, ...invitation.teams],
    });
  }
  const staysInTeams = !fromGroups.admin && fromGroups.teams.every(({ team }) => roleIn(byHand, team));
  return byHand.admin || (hasRights(byHand) && staysInTeams);
}

async function rightsOf(groups: string[], { rules }: OidcSettings, tx: Transaction): Promise<Rights> {
  const { admin, teams } = rightsOfGroups(groups, rules);
  const spelled: Rights['teams'] = [];
  for (const { team, role } of teams) spelled.push({ team: (await findTeams(team, tx))[0], role });
  return { admin, teams: spelled };
}

/** Whoever accepted an invitation chose its password without proving the address, so linking ends that password. */
async function linkAccount({ issuer, subject, email, name }: Applicant, id: string, tx: Transaction): Promise<Person> {
  await tx
    .insert(users)
    .values({ id, email, name: name ?? email })
    .onConflictDoNothing();
  await storeCredential(tx, { id, email }, { providerId: issuer, accountId: subject, password: null });
  const person = (await findPerson({ id }, tx)) as Person;
  await recordAudit(actorOf(person), { action: 'user.link', team: null, target: email, detail: { issuer } }, tx);
  return person;
}

async function changeEmail(person: Person, email: string, tx: Transaction): Promise<Person> {
  await tx.update(users).set({ email }).where(eq(users.id, person.id));
  const detail = { from: person.email, to: email };
  await recordAudit(LOCAL_ACTOR, { action: 'user.email', team: null, target: email, detail }, tx);
  return { ...person, email };
}

/** Addresses are handed on to new staff, who must not come into the account of whoever had theirs before. */
async function isAnothersAccount(holder: Person, issuer: string, tx: Transaction): Promise<boolean> {
  return (
    (await tx.$count(userAccounts, and(eq(userAccounts.userId, holder.id), eq(userAccounts.providerId, issuer)))) > 0
  );
}

/**
 * Decides on someone who has signed in at the identity provider. If they may come in, their account is made or linked,
 * and given the roles of their groups and of the invitation whose token they bring. A refusal makes no account.
 */
export function admitPerson(identity: Identity, settings: OidcSettings, token?: string): Promise<Person | Refusal> {
  const { subject, email, verified, groups } = identity;
  const issuer = settings.issuer.replace(/\/$/, '');
  return changePeople(async (tx) => {
    if (email === null || !verified) return 'unverified';
    const linked = await linkedPerson(issuer, subject, tx);
    if (!isInDomains(email, settings)) return turnAway(linked, 'domain', tx);
    if (groups === null) return 'too_many_groups';
    const holder = await findPerson({ email }, tx);
    if (holder && holder.id !== linked?.id && (linked || (await isAnothersAccount(holder, issuer, tx)))) return 'taken';
    const invitation = token ? await openInvitation(token, email, tx) : undefined;
    if (token && !invitation) return 'invitation';

    const known = linked ?? holder;
    const fromGroups = await rightsOf(groups, settings, tx);
    const byHand = known ? await rightsByHand(known, tx) : NO_RIGHTS;
    const theirRemoval = or(eq(removedPeople.email, email), eq(removedPeople.subject, subject));
    const isRemoved = !linked && (await tx.$count(removedPeople, theirRemoval)) > 0;
    if (isRemoved && !(await isInvitedBack(fromGroups, byHand, invitation, tx))) return 'removed';
    // With no rules the domain alone decides, and a newcomer waits in no team until an admin gives them a role.
    const hasAccess = invitation || hasRights(fromGroups) || hasRights(byHand);
    if (settings.rules.length > 0 && !hasAccess) return turnAway(linked, 'no_group', tx);

    if (isRemoved) await tx.delete(removedPeople).where(theirRemoval);
    let person = linked ?? (await linkAccount({ ...identity, issuer, email }, holder?.id ?? randomUUID(), tx));
    if (person.email !== email) person = await changeEmail(person, email, tx);
    if (invitation) await grantInvitation(invitation, person, tx);
    return storeGroupRights((await findPerson({ id: person.id }, tx)) as Person, fromGroups, tx);
  });
}
