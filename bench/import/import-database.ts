import { deepStrictEqual } from 'node:assert';
import { createReadStream, rmSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import postgres, { type Sql } from 'postgres';
import { leasePostgres } from '@/adapters/postgres/lease';
import { measure, peakMemoryBytes } from '@/bench/frame/usage';
import type { ImportReport } from '@/core/importers/report';
import { postgresPid } from '@/testing/processes';
import { runCli, startCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';

export interface Timing {
  wall: number;
  cpu: number;
}

export interface ImportDatabase {
  /** Runs the whole command until its sessions are analysed, and fails unless it reports these counts. */
  import(path: string, expected: Partial<ImportReport>): Promise<Timing & { peakBytes: number }>;
  copyAsJsonb(path: string): Promise<Timing>;
  /** Of all tables, indexes included. */
  storedBytes(): Promise<number>;
}

async function copyAsJsonb(sql: Sql, path: string): Promise<void> {
  await sql`create table peer (line jsonb)`;
  // With a quote and a delimiter that JSON never holds, the lines go in as they are.
  const copy = await sql`copy peer from stdin (format csv, quote e'\\x01', delimiter e'\\x02')`.writable();
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 20 }), copy);
}

/** Gives `work` a new, migrated data folder whose Postgres is already running. */
export async function withDatabase<Result>(work: (database: ImportDatabase) => Promise<Result>): Promise<Result> {
  const home = tempFolder();
  const lease = await leasePostgres(home);
  const sql = postgres(lease.url, { max: 1 });
  await runCli(['keys', 'list'], { home });
  const processes = [process.pid, postgresPid(home)];

  const hasStaleSessions = async (): Promise<boolean> => (await sql`select from stale_sessions limit 1`).length > 0;

  async function runImport(path: string, expected: Partial<ImportReport>): Promise<number> {
    const { child, ended } = startCli(['import', path, '--json'], { home });
    let peakBytes = 0;
    const sampling = setInterval(() => {
      if (child.pid && child.exitCode === null) peakBytes = peakMemoryBytes(child.pid) || peakBytes;
    }, 100);
    const result = await ended.finally(() => clearInterval(sampling));
    if (result.code !== 0) throw new Error(`The import failed: ${result.stderr}${result.stdout.slice(0, 500)}`);
    deepStrictEqual(result.json(), { ...result.json(), ...expected });
    // A small import leaves the analysis to the next read.
    if (await hasStaleSessions()) await runCli(['sessions', 'stats'], { home });
    if (await hasStaleSessions()) throw new Error('Some sessions were not analysed.');
    return peakBytes;
  }

  try {
    return await work({
      async import(path, expected) {
        let peakBytes = 0;
        const timing = await measure(processes, async () => {
          peakBytes = await runImport(path, expected);
        });
        return { ...timing, peakBytes };
      },
      copyAsJsonb: (path) => measure(processes, () => copyAsJsonb(sql, path)),
      async storedBytes() {
        const [row] = await sql`select sum(pg_total_relation_size(relid)) as bytes from pg_stat_user_tables`;
        return Number(row?.bytes);
      },
    });
  } finally {
    await sql.end();
    await lease.release({ stopNow: true });
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  }
}
