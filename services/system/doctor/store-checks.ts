import { databaseUrl, redisUrl } from '@/adapters/env';
import { sum } from '@/core/arithmetic';
import { isDatabaseFull } from '@/core/database-errors';
import { isSkillgaugeError, messageOf } from '@/core/errors';
import { formatBytes, plural } from '@/core/format/number';
import { maskSecrets } from '@/core/secrets/mask';
import { type Check, type CheckResult, check, failure, fine } from '@/core/system/check';
import { withinTime } from '@/core/within-time';
import { openDatabaseSettings, pg } from '@/db/client';
import { startDatabase } from '@/services/database';
import { countJobs } from '@/services/tasks/queue/count-jobs';
import { isOlder } from './machine-checks';

const OLDEST_POSTGRES = '14';
const OLDEST_REDIS = '5';
/** Time enough to create the embedded database, or to recover it after a crash. */
const OPEN_WITHIN_MS = 60_000;

export function openForChecks(): Promise<void> {
  return withinTime(startDatabase(), OPEN_WITHIN_MS, 'The database');
}

/** Postgres does not tell how much room its disk has, so this tries to write a small temporary table. */
function isFull(): Promise<boolean> {
  const probe = pg()`create temporary table room on commit drop as select generate_series(1, 20000)`;
  return probe.then(() => false, isDatabaseFull);
}

function describeTls(): string {
  if (!databaseUrl()) return '';
  const { tls, parameters } = openDatabaseSettings();
  if (!tls) return ', not encrypted';
  if (!tls.rejectUnauthorized) return ', TLS with the certificate unchecked';
  return parameters.sslmode === 'verify-full' ? ', TLS with the CA and the host checked' : ', TLS with the CA checked';
}

async function describeDatabase(): Promise<CheckResult> {
  const [facts] = await pg()<{ version: string; encoding: string; read_only: string; bytes: string }[]>`
    select split_part(current_setting('server_version'), ' ', 1) as version,
      current_setting('server_encoding') as encoding, current_setting('transaction_read_only') as read_only,
      pg_database_size(current_database()) as bytes`;
  const { version = '', encoding, read_only, bytes } = facts ?? {};
  const name = `${databaseUrl() ? 'PostgreSQL' : 'Embedded PostgreSQL'} ${version}`;
  if (isOlder(version, OLDEST_POSTGRES))
    return failure(`${name} is too old.`, `Upgrade it to ${OLDEST_POSTGRES} or newer.`);
  if (read_only === 'on')
    return failure(`${name} can only be read.`, 'Point DATABASE_URL at the primary, and see that its disk has room.');
  if (await isFull())
    return failure(`${name} has no room on its disk.`, 'Make room there. Until then, captures wait in the spool.');
  return fine(`${name}, ${encoding}, ${formatBytes(Number(bytes))}, schema up to date${describeTls()}`);
}

export function checkDatabase(opening: Promise<void>): Promise<Check[]> {
  const fix = databaseUrl()
    ? 'See that DATABASE_URL names a running server, a UTF-8 database and a user who may create tables. Unset it for the embedded Postgres.'
    : 'See that the data folder has room, and read postgres/postgres.log in it.';
  return check('Database', fix, () =>
    opening.then(describeDatabase).catch((error: unknown) => {
      if (!isSkillgaugeError(error) || error.code !== 'conflict') throw error;
      return failure(
        maskSecrets(messageOf(error)),
        'Install the version of Skillgauge that last opened it, or a newer one.',
      );
    }),
  );
}

/** The queue has a driver and a schema of its own, so it can fail where the rest of the database works. */
export async function checkQueue(hasDatabase: boolean): Promise<Check[]> {
  if (!hasDatabase || redisUrl()) return [];
  const fix = 'See that the database\'s user may create and use the schema "queue", or set REDIS_URL.';
  return check('Job queue', fix, async () => {
    const waiting = sum((await countJobs(OPEN_WITHIN_MS)).map((queue) => queue.waiting));
    return fine(`In Postgres, with ${plural(waiting, 'job')} waiting`);
  });
}

export function checkRedis(): Promise<Check[]> {
  return check('Redis', 'Start it or correct REDIS_URL. Unset that to keep the queue in Postgres.', async () => {
    const url = redisUrl();
    if (!url) return fine('Not used: the queue is in Postgres');
    const { inspectRedis } = await import('@/services/tasks/queue/inspect-redis');
    const { version = 'of an unknown version', eviction_policy } = await inspectRedis(url);
    if (isOlder(version, OLDEST_REDIS))
      return failure(`Redis ${version} is too old.`, `Upgrade it to ${OLDEST_REDIS} or newer.`);
    if (eviction_policy === undefined || eviction_policy === 'noeviction')
      return fine(`Redis ${version}, which evicts nothing`);
    const detail = `Its eviction policy is ${eviction_policy}, so it drops jobs when it runs short of memory.`;
    return failure(detail, 'Set "maxmemory-policy noeviction" in its configuration.');
  });
}
