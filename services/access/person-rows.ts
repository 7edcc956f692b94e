import { and, eq, type SQL, sql } from 'drizzle-orm';
import { type Membership, OWNER, type Person, type Rights } from '@/core/access/person';
import { storableText } from '@/core/text';
import { type Database, db, type Transaction } from '@/db/client';
import { memberships } from '@/db/schema/memberships';
import { users } from '@/db/schema/users';

export type Who = { id: string } | { email: string };

export const IS_SERVER_ADMIN = sql<boolean>`(users.admin or users.group_admin)`;
export const HAS_SINGLE_SIGN_ON = sql<boolean>`exists (
  select from user_accounts where user_id = users.id and provider_id <> 'credential')`;

export function selectPeople(where: SQL | undefined, tx: Database | Transaction = db()): Promise<Person[]> {
  const { id, name, home_team, signed_in_at } = users;
  const email = sql<string | null>`nullif(${users.email}, ${OWNER.email})`;
  const teams = sql<Membership[]>`(
    select coalesce(jsonb_agg(jsonb_strip_nulls(to_jsonb(highest)) order by team), '[]') from (
      select distinct on (team) team, role, nullif(from_groups, false) as from_groups
      from memberships where user_id = users.id
      order by team, array_position(array['admin', 'member', 'viewer'], role), memberships.from_groups) highest)`;
  const rights = {
    admin: IS_SERVER_ADMIN,
    admin_from_groups: sql<boolean>`users.group_admin and not users.admin`,
    teams,
  };
  return tx
    .select({ id, name, email, ...rights, home_team, signed_in_at, single_sign_on: HAS_SINGLE_SIGN_ON })
    .from(users)
    .where(where)
    .orderBy(sql`lower(${name})`, id);
}

export async function findPerson(who: Who, tx?: Transaction): Promise<Person | undefined> {
  const named =
    'id' in who ? eq(users.id, storableText(who.id)) : eq(users.email, storableText(who.email).trim().toLowerCase());
  return (await selectPeople(named, tx))[0];
}

/** What a person would be left with in no group. */
export async function rightsByHand({ id, admin, admin_from_groups }: Person, tx: Transaction): Promise<Rights> {
  const teams = await tx
    .select({ team: memberships.team, role: memberships.role })
    .from(memberships)
    .where(and(eq(memberships.user_id, id), eq(memberships.from_groups, false)));
  return { admin: admin && !admin_from_groups, teams };
}

/** Changes of people take turns, so that two admins cannot remove each other, nor two visitors use one link. */
export function changePeople<Value>(work: (tx: Transaction) => Promise<Value>): Promise<Value> {
  return db().transaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext('skillgauge people'))`);
    return work(tx);
  });
}
