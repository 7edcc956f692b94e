import type { Sql } from 'postgres';
import { isSkillgaugeError, messageOf, SkillgaugeError, systemCode } from '@/core/errors';
import { withinTime } from '@/core/within-time';
import { type ConnectionSettings, createPool, type Server } from './connection-settings';

const ONE_CONNECTION = { max: 1, fetch_types: false, prepare: false };
const POOLER_ROUNDS = 3;
const POOLER_WITHIN_MS = 10_000;

/**
 * Error codes of a refused login or TLS handshake. After one, the next way to connect (with TLS or without) may work.
 */
const REFUSED = /^28|SSL|TLS|CERT|^UNABLE_TO_|^08P01$/;
const BAD_CERTIFICATE = /CERT|^UNABLE_TO_/;

async function backendOf(sql: Pick<Sql, 'unsafe'>): Promise<{ pid: number; announced: number | undefined }> {
  const rows = await sql.unsafe('select pg_backend_pid() as pid').simple();
  return { pid: rows[0]?.pid, announced: rows.state?.pid };
}

/** Detects transaction pooling: two connections get the same Postgres backend, or one connection gets two. */
async function sharesBackends(first: Sql, second: Sql): Promise<boolean> {
  const { pid } = await backendOf(first);
  for (let round = 0; round < POOLER_ROUNDS; round++) {
    // An open transaction holds its backend, so a pooler has to find another for the first connection.
    const shared = await second.begin(
      async (held) => (await backendOf(held)).pid === pid || (await backendOf(first)).pid !== pid,
    );
    if (shared) return true;
  }
  return false;
}

async function refuseTransactionPooler(first: Sql, second: Sql): Promise<void> {
  const { pid, announced } = await backendOf(first);
  // At login Postgres sends the pid of the backend, whereas a pooler sends an invented one.
  if (pid === announced) return;
  const shared = await withinTime(sharesBackends(first, second), POOLER_WITHIN_MS, 'The pooler in DATABASE_URL').catch(
    (error: unknown) => (/statement pooling/.test(messageOf(error)) ? true : Promise.reject(error)),
  );
  if (!shared) return;
  throw new SkillgaugeError(
    'invalid',
    'DATABASE_URL leads to a connection pooler in transaction mode, such as PgBouncer, which breaks locks, prepared statements and LISTEN. Connect to Postgres directly, or use session mode.',
  );
}

/** Logs in once, and leaves nothing open. `signal` ends the attempt. */
async function logIn(settings: ConnectionSettings, signal?: AbortSignal): Promise<void> {
  const [first, second] = [createPool(settings, ONE_CONNECTION), createPool(settings, ONE_CONNECTION)];
  const end = (): Promise<unknown> => Promise.all([first.end({ timeout: 0 }), second.end({ timeout: 0 })]);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', end);
  try {
    await refuseTransactionPooler(first, second);
  } finally {
    signal?.removeEventListener('abort', end);
    await end();
  }
}

function reasonOf(error: unknown): string {
  const reason = messageOf(error) || systemCode(error);
  if (!BAD_CERTIFICATE.test(systemCode(error))) return reason;
  return `its certificate is not trusted (${reason}). See that sslrootcert names the file of its CA, and that the host is one that the certificate names.`;
}

/** The first of the ways to connect that works. The error's cause is the driver's. */
export async function reachServer(ways: ConnectionSettings[], signal?: AbortSignal): Promise<ConnectionSettings> {
  const errors: unknown[] = [];
  for (const way of ways) {
    try {
      await logIn(way, signal);
      return way;
    } catch (error) {
      if (isSkillgaugeError(error)) throw error;
      errors.push(error);
      if (!REFUSED.test(systemCode(error))) break;
    }
  }
  const relevant = errors.filter((error) => errors.length === 1 || systemCode(error) !== 'SSL_NOT_SUPPORTED');
  const reasons = [...new Set(relevant.map(reasonOf))].join('; ');
  throw new SkillgaugeError('unavailable', `Cannot connect to the database in DATABASE_URL: ${reasons}`, {
    cause: relevant.at(-1),
  });
}

/** Of the hosts in DATABASE_URL, the first that answers and satisfies `target_session_attrs`, or else the first. */
export async function currentServer(settings: ConnectionSettings): Promise<Server> {
  const { servers } = settings;
  for (const server of servers.length > 1 ? servers : []) {
    const answers = await logIn({ ...settings, servers: [server] }).then(
      () => true,
      () => false,
    );
    if (answers) return server;
  }
  return servers[0] as Server;
}
