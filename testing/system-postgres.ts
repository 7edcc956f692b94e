import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import postgres from 'postgres';
import { expect, vi } from 'vitest';
import { handOver, isRoot } from '@/adapters/postgres/account';
import { freePort } from './free-port';

const ROOT = '/usr/lib/postgresql';
const BIN = (existsSync(ROOT) ? readdirSync(ROOT) : [])
  .map((version) => join(ROOT, version, 'bin'))
  .find((folder) => existsSync(join(folder, 'initdb')));

export const hasSystemPostgres: boolean = BIN !== undefined;

/** A server of the test's own from Debian's or Ubuntu's package. `url` is that of an owner who is no superuser. */
export async function startSystemPostgres(): Promise<{ url: string; stop(): Promise<void> }> {
  const folder = mkdtempSync(join(tmpdir(), 'sg-postgres-'));
  const options = { cwd: folder, env: {}, ...(isRoot() && handOver(folder)) };
  const port = await freePort();
  const init = ['-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--locale=C.UTF-8', '--no-sync'];
  execFileSync(join(BIN ?? '', 'initdb'), init, options);
  const settings = ['-D', 'data', '-h', '127.0.0.1', '-p', String(port), '-k', '', '-F'];
  const server = spawn(join(BIN ?? '', 'postgres'), settings, { ...options, stdio: 'ignore' });
  const exited = once(server, 'exit');
  const sql = postgres(`postgres://postgres@127.0.0.1:${port}/postgres`, { max: 1, backoff: () => 0.05 });
  await vi.waitFor(async () => expect(await sql`select 1`).toHaveLength(1), 30_000);
  await sql`create role plain login`;
  await sql`create database skillgauge owner plain`;
  await sql.end();
  return {
    url: `postgres://plain@127.0.0.1:${port}/skillgauge`,
    async stop() {
      server.kill('SIGINT');
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
