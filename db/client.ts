import { drizzle, type PostgresJsDatabase } from 'drizzle-orm/postgres-js';
import postgres, { type Sql } from 'postgres';
import { databaseUrl, dataFolder } from '@/adapters/env';
import { leasePostgres, type PostgresLease } from '@/adapters/postgres/lease';
import { isSkillgaugeError, messageOf, SkillgaugeError, systemCode } from '@/core/errors';
import { migrateDatabase } from './migrate';

export type Database = PostgresJsDatabase & { $client: Sql };
export type Transaction = Parameters<Parameters<Database['transaction']>[0]>[0];

interface Connection {
  url: string;
  lease: PostgresLease | undefined;
  db: Database;
  pg: Sql;
}

// The dashboard and the command line are separate bundles in one process, and share one connection through this.
const holder = globalThis as { skillgaugeDatabase?: { opening?: Promise<void>; open?: Connection } };
holder.skillgaugeDatabase ??= {};
const state = holder.skillgaugeDatabase;

function createPool(url: string, application_name: string): Sql {
  return postgres(url, {
    max: 8,
    idle_timeout: 60,
    connect_timeout: 10,
    // The default grows to 20 s, long after a restarted server is back.
    backoff: (attempt) => Math.min(0.05 * 2 ** attempt, 1),
    unref_sockets: true,
    onnotice: () => {},
    connection: { application_name },
  });
}

async function connect(application: string): Promise<void> {
  const external = databaseUrl();
  if (external && !/^postgres(ql)?:\/\//.test(external)) {
    throw new SkillgaugeError('invalid', 'DATABASE_URL must look like postgres://user:password@host:5432/database.');
  }
  const lease = external ? undefined : await leasePostgres(dataFolder());
  const url = external ?? (lease as PostgresLease).url;
  try {
    // Drizzle replaces the date and JSON conversions of the client that it is given, so it gets its own.
    state.open = { url, lease, pg: createPool(url, application), db: drizzle(createPool(url, application)) };
    await migrateDatabase(state.open.pg, url);
  } catch (error) {
    await disconnect();
    if (isSkillgaugeError(error)) throw error;
    const which = external ? 'the database in DATABASE_URL' : 'the embedded database';
    const reason = messageOf(error) || systemCode(error);
    throw new SkillgaugeError('unavailable', `Cannot connect to ${which}: ${reason}`, { cause: error });
  }
}

async function disconnect(options?: { stopNow?: boolean }): Promise<void> {
  const { open } = state;
  state.open = undefined;
  await Promise.all([open?.pg.end({ timeout: 5 }), open?.db.$client.end({ timeout: 5 })]);
  await open?.lease?.release(options);
}

/** Connects to `DATABASE_URL`, or else starts or joins the embedded server, and migrates. Safe to call again. */
export function openDatabase(application: string = 'skillgauge'): Promise<void> {
  state.opening ??= connect(application).catch((error: unknown) => {
    state.opening = undefined;
    throw error;
  });
  return state.opening;
}

export async function closeDatabase(options?: { stopNow?: boolean }): Promise<void> {
  await state.opening?.catch(() => {});
  state.opening = undefined;
  await disconnect(options);
}

export function isDatabaseOpen(): boolean {
  return state.open !== undefined;
}

function connection(): Connection {
  if (!state.open) throw new SkillgaugeError('unavailable', 'The database is not open.');
  return state.open;
}

export function db(): Database {
  return connection().db;
}

/** Plain postgres.js, for COPY and hand-written SQL. Its transactions are separate from those of `db()`. */
export function pg(): Sql {
  return connection().pg;
}

/** For libraries that bring their own driver. */
export function openDatabaseUrl(): string {
  return connection().url;
}

/** Resolves only if the embedded server is gone for good. */
export function databaseLost(): Promise<SkillgaugeError> {
  return connection().lease?.lost ?? new Promise(() => {});
}
