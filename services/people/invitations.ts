import { and, desc, eq, gt, inArray } from 'drizzle-orm';
import { z } from 'zod';
import { oidcSettings, passwordsAreOn } from '@/adapters/env';
import { type Actor, TEAM_ROLES } from '@/core/access/actor';
import { emailSchema, nameSchema } from '@/core/access/fields';
import { isInDomains } from '@/core/access/identity';
import { actorOf, INVITATION_DAYS, type Invitation, OWNER, type Rights } from '@/core/access/person';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import { type Database, db, type Transaction } from '@/db/client';
import { accountLinks } from '@/db/schema/account-links';
import { users } from '@/db/schema/users';
import { changePeople, selectPeople } from '@/services/access/person-rows';
import { authorize, authorizeAdmin, authorizeAnywhere } from '@/services/authorize';
import { dashboardUrl } from '@/services/dashboard-address';
import { withTeamNamed } from '@/services/team-named';
import { ensureTeam } from '@/services/teams/ensure-team';
import { dropLinks, type IssuedLink, issueLink } from './account-links';
import { auditRights, covers, seenBy } from './rights';

const invitationSchema = z
  .object({
    email: emailSchema.refine((email) => email !== OWNER.email, 'is reserved'),
    admin: z.boolean().default(false),
    teams: z
      .array(z.object({ team: nameSchema, role: z.enum(TEAM_ROLES) }))
      .refine((teams) => new Set(teams.map(({ team }) => team)).size === teams.length, 'should name each team once')
      .default([]),
    days: z.number().int().min(1).max(INVITATION_DAYS.most).default(INVITATION_DAYS.usual),
  })
  .refine(({ admin, teams }) => admin || teams.length > 0, 'Name a team, or invite a server admin.');

export type NewInvitation = z.input<typeof invitationSchema>;
export type ListedInvitation = Invitation & { manageable: boolean };

/** The answer is the same whether or not the email has an account. Creates the teams that are new. */
export async function invite(actor: Actor, given: NewInvitation): Promise<IssuedLink & Rights> {
  authorizeAnywhere(actor, 'administer');
  const wanted = parseInput(invitationSchema, given);
  wanted.teams = await Promise.all(wanted.teams.map((one) => withTeamNamed(actor, one)));
  const { email, admin, teams } = wanted;
  if (admin) authorizeAdmin(actor, 'invite a server admin');
  for (const { team } of teams) authorize(actor, 'administer', team);
  const singleSignOn = oidcSettings();
  if (singleSignOn && !passwordsAreOn() && !isInDomains(email, singleSignOn)) {
    const domains = singleSignOn.domains.join(', ');
    throw new SkillgaugeError(
      'invalid',
      `${email} could not sign in: passwords are off, and single sign-on is for ${domains}.`,
    );
  }
  const named = new Set(teams.map(({ team }) => team));
  const base = await dashboardUrl();
  return changePeople(async (tx) => {
    for (const team of named) await ensureTeam(team, tx);
    // People invite again when a link has gone astray, so the one that this repeats must stop working.
    const repeats = (old: Rights): boolean => (admin || !old.admin) && old.teams.every(({ team }) => named.has(team));
    await dropLinks(tx, wanted, (old) => old.purpose === 'invitation' && repeats(old));
    await auditRights(actor, { action: 'invitation.create', target: email }, wanted, tx);
    return { ...(await issueLink(actor, { purpose: 'invitation', ...wanted }, base, tx)), admin, teams };
  });
}

/** Leaves out those whose maker has lost the right to make them, which no longer work. */
async function openInvitations(tx: Database | Transaction): Promise<Invitation[]> {
  const links = await tx
    .select()
    .from(accountLinks)
    .where(and(eq(accountLinks.purpose, 'invitation'), gt(accountLinks.expires_at, new Date())))
    .orderBy(desc(accountLinks.created_at));
  const makerIds = links.flatMap(({ created_by }) => created_by ?? []);
  const makers = await selectPeople(inArray(users.id, makerIds), tx);
  return links.flatMap(({ id, email, admin, teams, created_by, expires_at }) => {
    const maker = makers.find((person) => person.id === created_by);
    const invitation = { id, email, admin, teams, invited_by: maker?.name ?? null, expires_at };
    return !maker || covers(actorOf(maker), invitation) ? invitation : [];
  });
}

export async function listInvitations(actor: Actor): Promise<ListedInvitation[]> {
  authorizeAnywhere(actor, 'administer');
  return (await openInvitations(db())).flatMap((invitation) => seenBy(actor, invitation));
}

/** Takes an invitation's id, or an email for all of its invitations. */
export async function revokeInvitations(actor: Actor, which: string): Promise<Invitation[]> {
  authorizeAnywhere(actor, 'administer');
  const wanted = which.trim().toLowerCase();
  return changePeople(async (tx) => {
    const revoked = (await openInvitations(tx)).filter(
      (open) => [open.id, open.email].includes(wanted) && covers(actor, open),
    );
    if (revoked.length === 0) throw new SkillgaugeError('not_found', `There is no open invitation "${which}".`);
    for (const invitation of revoked) {
      await tx.delete(accountLinks).where(eq(accountLinks.id, invitation.id));
      await auditRights(actor, { action: 'invitation.revoke', target: invitation.email }, invitation, tx);
    }
    return revoked;
  });
}
