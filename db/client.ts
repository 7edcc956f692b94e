import { setTimeout as delay } from 'node:timers/promises';
import { drizzle, type PostgresJsDatabase } from 'drizzle-orm/postgres-js';
import type { Sql } from 'postgres';
import { databaseUrl, dataFolder } from '@/adapters/env';
import { log } from '@/adapters/log';
import { type ConnectionSettings, connectionSettings, createPool } from '@/adapters/postgres/connection-settings';
import { leasePostgres, type PostgresLease } from '@/adapters/postgres/lease';
import { reachServer } from '@/adapters/postgres/reach-server';
import { isDatabaseAbsent, isDatabaseStarting } from '@/core/database-errors';
import { isSkillgaugeError, messageOf, SkillgaugeError, systemCode } from '@/core/errors';
import { migrateDatabase } from './migrate';

export type Database = PostgresJsDatabase & { $client: Sql };
export type Transaction = Parameters<Parameters<Database['transaction']>[0]>[0];

interface Connection {
  settings: ConnectionSettings;
  lease: PostgresLease | undefined;
  db: Database;
  pg: Sql;
}

// The dashboard's pages and the server around them are separate bundles in one process, and share one connection through this.
const holder = globalThis as {
  skillgaugeDatabase?: { opening?: Promise<void>; open?: Connection; closing?: AbortController };
};
holder.skillgaugeDatabase ??= {};
const state = holder.skillgaugeDatabase;

const COMMAND_WAITS_SECONDS = 30;
const SERVER_WAITS_SECONDS = 120;
const RETRY_MS = 500;

function openPool(settings: ConnectionSettings, application_name: string): Sql {
  return createPool(settings, {
    max: 8,
    idle_timeout: 60,
    // The default grows to 20 s, long after a restarted server is back.
    backoff: (attempt) => Math.min(0.05 * 2 ** attempt, 1),
    unref_sockets: true,
    connection: { application_name },
  });
}

/** Aborts when the database is next closed, which ends any wait for it. */
function closingSignal(): AbortSignal {
  state.closing ??= new AbortController();
  return state.closing.signal;
}

async function connect(application: string): Promise<void> {
  const signal = closingSignal();
  const external = databaseUrl();
  const lease = external ? undefined : await leasePostgres(dataFolder());
  // The `PG…` variables are meant for the user's own server.
  const settings = lease
    ? (connectionSettings(lease.url, { PGSSLMODE: 'disable' })[0] as ConnectionSettings)
    : await reachServer(connectionSettings(external ?? '', process.env), signal);
  try {
    // Drizzle replaces the date and JSON conversions of the client that it is given, so it gets its own.
    state.open = { settings, lease, pg: openPool(settings, application), db: drizzle(openPool(settings, application)) };
    await migrateDatabase(state.open.pg, settings);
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

/**
 * Opens the database, and waits for one that is starting. A server is often started together with its database, so it
 * also waits for one that does not listen yet.
 */
export async function waitForDatabase(caller: 'command' | 'server', application?: string): Promise<void> {
  const seconds = caller === 'server' ? SERVER_WAITS_SECONDS : COMMAND_WAITS_SECONDS;
  const [signal, until] = [closingSignal(), Date.now() + seconds * 1000];
  for (let tries = 0; ; tries++) {
    try {
      return await openDatabase(application);
    } catch (error) {
      const mayPass = isDatabaseStarting(error) || (caller === 'server' && isDatabaseAbsent(error));
      if (!mayPass || signal.aborted || Date.now() > until) throw error;
      if (tries === 0) log.warn(`Waiting up to ${seconds} s for the database. ${messageOf(error)}`);
      await delay(RETRY_MS, undefined, { signal });
    }
  }
}

export async function closeDatabase(options?: { stopNow?: boolean }): Promise<void> {
  state.closing?.abort();
  state.closing = undefined;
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
export function openDatabaseSettings(): ConnectionSettings {
  return connection().settings;
}

/** Resolves only if the embedded server is gone for good. */
export function databaseLost(): Promise<SkillgaugeError> {
  return connection().lease?.lost ?? new Promise(() => {});
}
