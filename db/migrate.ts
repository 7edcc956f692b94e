import { readFileSync } from 'node:fs';
import { drizzle } from 'drizzle-orm/postgres-js';
import { migrate } from 'drizzle-orm/postgres-js/migrator';
import type { Sql } from 'postgres';
import { packagePath } from '@/adapters/package-files';
import { type ConnectionSettings, createPool } from '@/adapters/postgres/connection-settings';
import { isSkillgaugeError, messageOf, SkillgaugeError, systemCode } from '@/core/errors';

const UNDEFINED_TABLE = '42P01';

/** Migrations are told apart by the time at which each was generated. */
async function newestApplied(sql: Sql): Promise<number> {
  try {
    const [row] = await sql`select max(created_at) as newest from drizzle.__drizzle_migrations`;
    return Number(row?.newest ?? 0);
  } catch (error) {
    if (systemCode(error) === UNDEFINED_TABLE) return 0;
    throw error;
  }
}

export function newestShipped(): number {
  const journal = JSON.parse(readFileSync(packagePath('drizzle', 'meta', '_journal.json'), 'utf8'));
  return journal.entries.at(-1).when;
}

function refuseNewer(applied: number): void {
  if (applied <= newestShipped()) return;
  throw new SkillgaugeError('conflict', 'This database was set up by a newer Skillgauge. Upgrade to open it.');
}

/** Brings the schema up to date. That costs one query when it already is. */
export async function migrateDatabase(sql: Sql, settings: ConnectionSettings): Promise<void> {
  const [applied, shipped] = [await newestApplied(sql), newestShipped()];
  if (applied === shipped) return;
  refuseNewer(applied);
  const encoding = (await sql`show server_encoding`)[0]?.server_encoding;
  if (encoding !== 'UTF8') {
    throw new SkillgaugeError('invalid', `The database's encoding is ${encoding}. Create one with ENCODING 'UTF8'.`);
  }
  // The lock belongs to the connection, so the migration must run on that same one.
  const single = createPool(settings, { max: 1 });
  try {
    await single`select pg_advisory_lock(hashtext('skillgauge migrations'))`;
    // A newer program may have been the one that held the lock.
    refuseNewer(await newestApplied(single));
    await migrate(drizzle(single), { migrationsFolder: packagePath('drizzle') });
  } catch (error) {
    if (isSkillgaugeError(error)) throw error;
    const reason = messageOf((error as Error).cause ?? error);
    throw new SkillgaugeError('unavailable', `The database could not be migrated: ${reason}`, { cause: error });
  } finally {
    await single.end();
  }
}
