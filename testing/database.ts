import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import postgres from 'postgres';
import { afterAll, beforeAll } from 'vitest';
import { leasePostgres, type PostgresLease } from '@/adapters/postgres/lease';
import { closeDatabase, openDatabase, pg } from '@/db/client';
import { testRunFolder } from './temp-folder';

async function administer(serverUrl: string, statement: string): Promise<void> {
  const sql = postgres(serverUrl, { max: 1 });
  await sql.unsafe(statement).finally(() => sql.end());
}

const TEMPLATE = 'migrated';
/** Most test files share a server that skips the work of keeping data, since their databases last for seconds. */
const IS_DURABLE = process.env.SKILLGAUGE_TEST_FSYNC !== 'off';
const SWITCHED_OFF = IS_DURABLE ? [] : ['fsync', 'full_page_writes', 'autovacuum'];

/** Migrates once a test run, and copies that database. The first test file to come makes it, and the others wait. */
async function copyTemplate(serverUrl: string, name: string): Promise<void> {
  const sql = postgres(serverUrl, { max: 1 });
  try {
    await sql`select pg_advisory_lock(hashtext('test template'))`;
    if ((await sql`select from pg_database where datname = ${TEMPLATE}`).length === 0) {
      for (const setting of SWITCHED_OFF) await sql.unsafe(`alter system set ${setting} = off`);
      await sql`select pg_reload_conf()`;
      await sql.unsafe(`create database ${name}`);
      process.env.DATABASE_URL = Object.assign(new URL(serverUrl), { pathname: name }).href;
      await openDatabase();
      await closeDatabase();
      await sql.unsafe(`alter database ${name} rename to ${TEMPLATE}`);
    }
    await sql.unsafe(`create database ${name} template ${TEMPLATE} strategy file_copy`);
  } finally {
    await sql.end();
  }
}

/**
 * Gives this test file a fresh, migrated database, open in this process. `DATABASE_URL` names it meanwhile, so threads
 * use it too; pass `url` to `runCli` as `DATABASE_URL` for a command to do so.
 */
export function useTestDatabase(): { readonly url: string } {
  const database = { url: '' };
  const name = `test_${randomBytes(8).toString('hex')}`;
  let serverUrl = process.env.TEST_DATABASE_URL ?? '';
  let lease: PostgresLease | undefined;

  beforeAll(async () => {
    if (!serverUrl) {
      lease = await leasePostgres(join(testRunFolder(), IS_DURABLE ? 'durable-database' : 'database'));
      serverUrl = lease.url;
    }
    await (lease ? copyTemplate(serverUrl, name) : administer(serverUrl, `create database ${name}`));
    database.url = Object.assign(new URL(serverUrl), { pathname: name }).href;
    process.env.DATABASE_URL = database.url;
    await openDatabase();
  });

  afterAll(async () => {
    await closeDatabase();
    delete process.env.DATABASE_URL;
    // Files that have not yet reached the disk are far quicker to delete than they would be when the run ends.
    await administer(serverUrl, `drop database ${name} with (force)`);
    await lease?.release();
  });

  return database;
}

/** Paths are kept relative to the workspace, so the teams of an earlier test would rely on the next one's files. */
export async function forgetWorkspace(): Promise<void> {
  await pg()`update skills set path = null`;
  await pg()`update benchmarks set path = null`;
  await pg()`delete from skill_loads`;
  await pg()`delete from turn_links`;
}
