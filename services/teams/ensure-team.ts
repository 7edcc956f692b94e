import { type Database, db, type Transaction } from '@/db/client';
import { teams } from '@/db/schema/teams';

/** Creates the team if it is new. The caller has already checked that its actor may name it. */
export async function ensureTeam(name: string, tx: Database | Transaction = db()): Promise<void> {
  await tx.insert(teams).values({ name }).onConflictDoNothing();
}
