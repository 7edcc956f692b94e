import { and, eq, getTableColumns, ne, or, type SQL, sql } from 'drizzle-orm';
import type { z } from 'zod';
import type { Actor, Role } from '@/core/access/actor';
import { type ApiKey, newKeySchema } from '@/core/access/api-key';
import { actorOf, OWNER, outranks, type Rights, roleIn } from '@/core/access/person';
import { hashToken, KEY_PREFIX, newToken } from '@/core/access/token';
import type { AuditEvent } from '@/core/audit/audit-entry';
import { isUuid } from '@/core/digest';
import { SkillgaugeError } from '@/core/errors';
import { storableText } from '@/core/text';
import { db, type Transaction } from '@/db/client';
import { apiKeys } from '@/db/schema/api-keys';
import { recordAudit } from '@/services/audit/record-audit';
import { authorize, authorizeAdmin, permittedTeams } from '@/services/authorize';
import { parseTeamInput } from '@/services/team-named';
import { ensureTeam } from '@/services/teams/ensure-team';
import { changePeople, findPerson } from './person-rows';

const PREFIX_LENGTH = KEY_PREFIX.length + 8;

/** The label of a key's person: their email address, or the name of an owner who has none. */
export const KEY_USER = sql<string | null>`(
  select coalesce(nullif(email, ${OWNER.email}), users.name) from users where users.id = person_id)`;

const { hash: _, maker_id: __, person_id: ___, ...columns } = getTableColumns(apiKeys);
const shown = { ...columns, user: KEY_USER };

/** Whether a key may do something that these rights do not allow. */
function exceeds({ role, team }: { role: Role; team: string }, rights: Rights): boolean {
  if (rights.admin) return false;
  return role === 'admin' || outranks(role === 'ingest' ? 'member' : role, roleIn(rights, team));
}

/** An admin key reaches every team, so it is no business of the admins of the one that it names. */
function managedBy(actor: Actor): SQL | undefined {
  return and(permittedTeams(actor, 'administer', apiKeys.team), actor.admin ? undefined : ne(apiKeys.role, 'admin'));
}

function about({ team, role, prefix, name, user }: ApiKey): Omit<AuditEvent, 'action'> {
  return { team: role === 'admin' ? null : team, target: prefix, detail: { name, role, ...(user && { user }) } };
}

type NewKey = Pick<typeof apiKeys.$inferInsert, 'team' | 'role' | 'name' | 'person_id'>;

async function storeKey(actor: Actor, wanted: NewKey, tx: Transaction): Promise<ApiKey & { key: string }> {
  const key = KEY_PREFIX + newToken();
  const maker = { created_by: actor.name, maker_id: actor.user_id };
  await ensureTeam(wanted.team, tx);
  const [row] = await tx
    .insert(apiKeys)
    .values({ ...wanted, ...maker, hash: hashToken(key), prefix: key.slice(0, PREFIX_LENGTH) })
    .returning(shown);
  await recordAudit(actor, { action: 'key.create', ...about(row as ApiKey) }, tx);
  return { key, ...(row as ApiKey) };
}

/** The only time that the key itself can be seen. Creates the team if it is new. */
export async function createKey(actor: Actor, input: z.input<typeof newKeySchema>): Promise<ApiKey & { key: string }> {
  const { user, ...wanted } = await parseTeamInput(actor, newKeySchema, input);
  authorize(actor, 'administer', wanted.team);
  if (wanted.role === 'admin') authorizeAdmin(actor, 'create an admin key');
  return changePeople(async (tx) => {
    const person = user ? await findPerson({ email: user }, tx) : undefined;
    // One answer for both, since a team's admin may not learn who else has an account.
    if (user && (!person || exceeds(wanted, person))) {
      const wants = `all that the role ${wanted.role} allows in the team "${wanted.team}"`;
      throw new SkillgaugeError('invalid', `Nobody with the email address ${user} may do ${wants}.`);
    }
    return storeKey(actor, { ...wanted, person_id: person?.id }, tx);
  });
}

function ownId({ user_id }: Actor): string {
  if (user_id === undefined) throw new SkillgaugeError('forbidden', 'Only a person has personal keys.');
  return user_id;
}

/** A key of the actor's own, for which they need no admin. It adds captures to one team, and reads nothing. */
export async function createPersonalKey(
  actor: Actor,
  input: { team: string; name?: string },
): Promise<ApiKey & { key: string }> {
  const id = ownId(actor);
  const wanted = await parseTeamInput(actor, newKeySchema.pick({ team: true, name: true }), input);
  return changePeople(async (tx) => {
    // Their roles are read again, since a change of them since the request began could not revoke this key.
    const person = await findPerson({ id }, tx);
    authorize(person ? actorOf(person) : { ...actor, admin: false, roles: {} }, 'ingest', wanted.team);
    return storeKey(actor, { ...wanted, role: 'ingest', person_id: id }, tx);
  });
}

export async function listPersonalKeys(actor: Actor): Promise<ApiKey[]> {
  return db()
    .select(shown)
    .from(apiKeys)
    .where(eq(apiKeys.person_id, ownId(actor)))
    .orderBy(apiKeys.created_at);
}

export async function listKeys(actor: Actor): Promise<ApiKey[]> {
  return db().select(shown).from(apiKeys).where(managedBy(actor)).orderBy(apiKeys.team, apiKeys.created_at);
}

async function revokeAmong(actor: Actor, keys: SQL | undefined, which: string): Promise<ApiKey> {
  const byText =
    which.length === PREFIX_LENGTH ? eq(apiKeys.prefix, storableText(which)) : eq(apiKeys.hash, hashToken(which));
  return db().transaction(async (tx) => {
    const [row] = await tx
      .delete(apiKeys)
      .where(and(keys, isUuid(which) ? eq(apiKeys.id, which) : byText))
      .returning(shown);
    if (!row) throw new SkillgaugeError('not_found', 'No key has that id or prefix.');
    await recordAudit(actor, { action: 'key.revoke', ...about(row) }, tx);
    return row;
  });
}

/** Takes the key's id, its prefix or the key itself. */
export async function revokeKey(actor: Actor, which: string): Promise<ApiKey> {
  return revokeAmong(actor, managedBy(actor), which);
}

export async function revokePersonalKey(actor: Actor, which: string): Promise<ApiKey> {
  return revokeAmong(actor, eq(apiKeys.person_id, ownId(actor)), which);
}

/**
 * A key's maker may have kept a copy, so those that give more than the rights which they have left are revoked. Ingest
 * keys stay, since they read nothing and the team's traffic depends on them, unless they are that person's own.
 */
export async function revokeKeysBeyond(actor: Actor, person: string, left: Rights, tx: Transaction): Promise<void> {
  if (left.admin) return;
  const held = await tx
    .select(shown)
    .from(apiKeys)
    .where(or(eq(apiKeys.person_id, person), and(eq(apiKeys.maker_id, person), ne(apiKeys.role, 'ingest'))));
  for (const key of held.filter((each) => exceeds(each, left))) {
    await tx.delete(apiKeys).where(eq(apiKeys.id, key.id));
    await recordAudit(actor, { action: 'key.revoke', ...about(key) }, tx);
  }
}
