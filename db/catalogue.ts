import { readdirSync, readFileSync } from 'node:fs';
import type { Sql, TransactionSql } from 'postgres';
import { packagePath } from '@/adapters/package-files';
import type { Layout } from '@/core/backup/manifest';

/**
 * What running processes tell each other, and keep in memory: among it the secret behind cookies and the name of the
 * queue. These stay with their installation, which is why a server can run on through a restore.
 */
export const INSTALLATION_TABLES = [
  'system_values',
  'workers',
  'provider_limits',
  'password_attempts',
  'capture_arrivals',
  'gateway_reports',
];

/** By the migrations, since a database may hold other programs' tables too. */
function ownTables(migrations?: number): string[] {
  const snapshots = readdirSync(packagePath('drizzle', 'meta')).filter((name) => name.endsWith('_snapshot.json'));
  const { tables } = JSON.parse(
    readFileSync(packagePath('drizzle', 'meta', snapshots.sort().slice(0, migrations).at(-1) ?? ''), 'utf8'),
  );
  return Object.values<{ name: string }>(tables).map(({ name }) => name);
}

/**
 * Every table that holds data, each after those that it refers to. The same schema gives the same list anywhere.
 * `migrations` is how many of them the database has had, if not all.
 */
export async function dataTables(sql: Sql | TransactionSql, migrations?: number): Promise<Layout[]> {
  const names = ownTables(migrations).filter((name) => !INSTALLATION_TABLES.includes(name));
  const tables = await sql<(Layout & { parents: string[] })[]>`
    select name,
      (select json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) order by attname)
        from pg_attribute where attrelid = name::regclass and attnum > 0 and not attisdropped and attgenerated = '') as columns,
      array(select confrelid::regclass::text collate "C" from pg_constraint where conrelid = name::regclass and contype = 'f'
        order by 1) as parents
    from unnest(${names}::text[]) as name order by name collate "C"`;
  const waiting = new Map(tables.map((table) => [table.name, table]));
  const inOrder = (name: string): Layout[] => {
    const table = waiting.get(name);
    waiting.delete(name);
    return table ? [...table.parents.flatMap(inOrder), { name, columns: table.columns }] : [];
  };
  // Writers lock their team first, so locks taken in this order seldom cross theirs.
  return ['teams', ...names.sort()].flatMap(inOrder);
}

/** The target of a COPY. */
export function withColumns({ name, columns }: Layout): string {
  return `"${name}" (${columns.map((column) => `"${column.name}"`)})`;
}

export function listed(tables: Layout[]): string {
  return tables.map(({ name }) => `"${name}"`).join();
}

/** Has each sequence of these tables go on after the highest value in its column. */
export async function resumeSequences(tx: TransactionSql, tables: Layout[]): Promise<void> {
  const found = await tx<{ owner: string; attname: string; sequence: string }[]>`
    select owner, attname, sequence from unnest(${tables.map(({ name }) => name)}::text[]) as owner,
      lateral (select attname from pg_attribute where attrelid = owner::regclass and attnum > 0 and not attisdropped offset 0) _,
      pg_get_serial_sequence(owner, attname) as sequence
    where sequence is not null`;
  for (const { owner, attname, sequence } of found) {
    await tx`select setval(${sequence}::text::regclass, max(${tx(attname)})) from ${tx(owner)}`;
  }
}

/** A server's own limits are meant for queries, and would cut a large table short. */
export async function liftTimeouts(tx: TransactionSql): Promise<void> {
  await tx`
    select set_config(name, '0', true) from pg_settings
    where name in ('statement_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout')`;
}
