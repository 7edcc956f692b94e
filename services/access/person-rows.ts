import { eq, type SQL, sql } from 'drizzle-orm';
import { type Membership, OWNER, type Person } from '@/core/access/person';
import { storableText } from '@/core/text';
import { type Database, db, type Transaction } from '@/db/client';
import { users } from '@/db/schema/users';

export type Who = { id: string } | { email: string };

export function selectPeople(where: SQL | undefined, tx: Database | Transaction = db()): Promise<Person[]> {
  const { id, name, admin, home_team, signed_in_at } = users;
  const email = sql<string | null>`nullif(${users.email}, ${OWNER.email})`;
  const teams = sql<Membership[]>`(
    select coalesce(jsonb_agg(jsonb_build_object('team', team, 'role', role) order by team), '[]')
    from memberships where user_id = users.id)`;
  return tx
    .select({ id, name, email, admin, teams, home_team, signed_in_at })
    .from(users)
    .where(where)
    .orderBy(sql`lower(${name})`, id);
}

export async function findPerson(who: Who, tx?: Transaction): Promise<Person | undefined> {
  const named =
    'id' in who ? eq(users.id, storableText(who.id)) : eq(users.email, storableText(who.email).trim().toLowerCase());
  return (await selectPeople(named, tx))[0];
}

/** Changes of people take turns, so that two admins cannot remove each other, nor two visitors use one link. */
export function changePeople<Value>(work: (tx: Transaction) => Promise<Value>): Promise<Value> {
  return db().transaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext('skillgauge people'))`);
    return work(tx);
  });
}
