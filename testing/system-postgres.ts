import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import postgres from 'postgres';
import { expect, vi } from 'vitest';
import { changeOwner, isRoot, namedAccount } from '@/adapters/postgres/account';
import { freePort } from './free-port';

const PGBOUNCER = '/usr/sbin/pgbouncer';
const ROOT = '/usr/lib/postgresql';
const BIN = (existsSync(ROOT) ? readdirSync(ROOT) : [])
  .map((version) => join(ROOT, version, 'bin'))
  .find((folder) => existsSync(join(folder, 'initdb')));

export const hasSystemPostgres: boolean = BIN !== undefined;

export interface SystemPostgres {
  /** That of an owner who is no superuser. */
  url: string;
  /** Holds the certificates of a server with TLS: `ca.crt`, `other-ca.crt`, `client.crt` and `client.key`. */
  folder: string;
  port: number;
  /** Runs statements as the superuser. */
  administer(statements: string): Promise<unknown>;
  stop(): Promise<void>;
}

/** A private CA signs the server's certificate, which names `localhost` alone, and one for the user `certified`. */
function setUpTls(folder: string, options: object): string[] {
  function certify(name: string, subject: string, ...more: string[]): void {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
    const args = ['req', '-x509', ...key, '-out', `${name}.crt`, '-subj', `/CN=${subject}`, ...more];
    execFileSync('openssl', args, { ...options, stdio: 'pipe' });
  }
  const signed = ['-CA', 'ca.crt', '-CAkey', 'ca.key', '-addext', 'basicConstraints=CA:FALSE'];
  certify('ca', 'Private CA');
  certify('other-ca', 'Another CA');
  certify('server', 'localhost', ...signed, '-addext', 'subjectAltName=DNS:localhost');
  certify('client', 'certified', ...signed);
  const rules = ['host all postgres all trust', 'hostssl all certified all cert', 'hostssl all plain all trust'];
  writeFileSync(join(folder, 'data', 'pg_hba.conf'), [...rules, 'hostssl all all all scram-sha-256'].join('\n'));
  const files = { ssl_cert_file: 'server.crt', ssl_key_file: 'server.key', ssl_ca_file: 'ca.crt' };
  return ['-l', ...Object.entries(files).flatMap(([setting, name]) => ['-c', `${setting}=${join(folder, name)}`])];
}

/** A server of the test's own from Debian's or Ubuntu's package. With `tls`, it takes no other connections. */
export async function startSystemPostgres({ tls = false } = {}): Promise<SystemPostgres> {
  const folder = mkdtempSync(join(tmpdir(), 'sg-postgres-'));
  const options = { cwd: folder, env: {}, ...ownerOf(folder) };
  const port = await freePort();
  const init = ['-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--locale=C.UTF-8', '--no-sync'];
  execFileSync(join(BIN ?? '', 'initdb'), init, options);
  const secure = tls ? setUpTls(folder, options) : [];
  const settings = ['-D', 'data', '-h', '127.0.0.1', '-p', String(port), '-k', '', '-F', ...secure];
  const server = spawn(join(BIN ?? '', 'postgres'), settings, { ...options, stdio: 'ignore' });
  const exited = once(server, 'exit');
  const sql = postgres(`postgres://postgres@127.0.0.1:${port}/postgres`, { max: 1, backoff: () => 0.05 });
  await vi.waitFor(async () => expect(await sql`select 1`).toHaveLength(1), 30_000);
  await sql`create role plain login`;
  await sql`create database skillgauge owner plain`;
  return {
    url: `postgres://plain@127.0.0.1:${port}/skillgauge`,
    folder,
    port,
    administer: (statements) => sql.unsafe(statements).simple(),
    async stop() {
      await sql.end();
      server.kill('SIGINT');
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}

export const hasPgBouncer: boolean = existsSync(PGBOUNCER);

/** Debian's PgBouncer in front of a server, with a database named after each of its modes. */
export async function startPgBouncer({
  folder,
  port: behind,
}: SystemPostgres): Promise<Pick<SystemPostgres, 'port' | 'stop'>> {
  const port = await freePort();
  const databases = ['session', 'transaction', 'statement'].map(
    (mode) => `${mode} = host=127.0.0.1 port=${behind} dbname=skillgauge user=plain pool_mode=${mode}`,
  );
  const settings = ['listen_addr = 127.0.0.1', `listen_port = ${port}`, 'unix_socket_dir =', 'auth_type = any'];
  const lines = ['[databases]', ...databases, '[pgbouncer]', ...settings, 'server_tls_sslmode = prefer'];
  writeFileSync(join(folder, 'pgbouncer.ini'), lines.join('\n'));
  const pooler = spawn(PGBOUNCER, ['pgbouncer.ini'], { cwd: folder, env: {}, ...ownerOf(folder) });
  const exited = once(pooler, 'exit');
  let printed = '';
  pooler.stderr.on('data', (text) => {
    printed += text;
  });
  await vi.waitFor(() => expect(printed).toContain('process up'), 10_000);
  return {
    port,
    async stop() {
      pooler.kill('SIGKILL');
      await exited;
    },
  };
}

/** Neither Postgres nor PgBouncer runs as root. */
function ownerOf(folder: string): { uid?: number; gid?: number } {
  if (!isRoot()) return {};
  changeOwner(namedAccount(), folder);
  return namedAccount();
}
