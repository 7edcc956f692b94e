import { basename, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Sql, TransactionSql } from 'postgres';
import { checkBackup, type OpenBackup, readBackup } from '@/adapters/backup/backup-file';
import type { Actor } from '@/core/access/actor';
import type { BackupReport, Layout, Manifest } from '@/core/backup/manifest';
import { SkillgaugeError, systemCode } from '@/core/errors';
import { dataTables, liftTimeouts, listed, resumeSequences, withColumns } from '@/db/catalogue';
import { pg } from '@/db/client';
import { newestShipped } from '@/db/migrate';
import { openStage, type Stage } from '@/db/stage-schema';
import { recordAudit } from '@/services/audit/record-audit';
import { authorizeAdmin } from '@/services/authorize';
import { pauseRestoredWork } from './paused-work';

/**
 * A server writes some rows just by starting, and by its owner signing in. In these tables, only the rows that meet the
 * condition are somebody's work. In any other, every row is.
 */
const WORK: Record<string, string> = {
  teams: 'retention_days is not null or not keep_content or review_budget_usd is not null',
  users: '(select count(*) from users) > 1',
  user_sessions: 'false',
  user_accounts: 'password is not null',
  verifications: 'false',
  audit_entries: `not starts_with(action, 'sign_in.')`,
  skills: `path is null or path ~ '^(/|[A-Za-z]:)'`,
  skill_versions: 'version is distinct from 1',
  skill_files: 'false',
  benchmarks: 'cron is not null and not cron_from_file',
  connector_checks: 'false',
  routing_checks: 'false',
  review_tasks: 'false',
  review_claims: 'false',
  context_audits: 'false',
};

async function requireEmpty(sql: Sql | TransactionSql, tables: Layout[]): Promise<void> {
  const probes = tables.map(
    ({ name }) => `(select '${name}' as name from "${name}" where ${WORK[name] ?? 'true'} limit 1)`,
  );
  const found = (await sql.unsafe<{ name: string }[]>(probes.join(' union all '))).map(({ name }) => name);
  if (found.length === 0) return;
  const familiar = found.filter((name) => ['captures', 'runs', 'skills', 'users', 'api_keys'].includes(name));
  const held = (familiar.length > 0 ? familiar : found).join(', ').replaceAll('_', ' ');
  throw new SkillgaugeError(
    'conflict',
    `This database holds data already (${held}). Add --replace to put the backup in its place, or restore into a new one.`,
  );
}

/** Work under way would write its next results among the restored data. */
async function requireIdle(sql: Sql | TransactionSql): Promise<void> {
  const [busy] = await sql`
    select from (
      select heartbeat_at from runs where status = 'running'
      union all select heartbeat_at from proposals where status = 'preparing'
      union all select heartbeat_at from loops where state = 'open'
      union all select heartbeat_at from drafts where status = 'running'
      union all select heartbeat_at from review_tasks where status = 'running'
    ) work where heartbeat_at > now() - interval '20 seconds' limit 1`;
  if (busy) throw new SkillgaugeError('conflict', 'A run is under way. Cancel it, or let it end, and restore again.');
}

function requireReplaceable(sql: Sql | TransactionSql, tables: Layout[], replace: boolean): Promise<void> {
  return replace ? requireIdle(sql) : requireEmpty(sql, tables);
}

const LOCK_TRIES = 60;
/** The SQL states of a lock that was not had in time, and of a deadlock. */
const BUSY = /^(55P03|40P01)$/;
/** Those of a value that its column cannot hold, and of a broken constraint. */
const BAD_ROWS = /^(22|23|08P01)/;

function requireNotNewer(file: string, { version, schema }: Manifest): void {
  if (schema <= newestShipped()) return;
  throw new SkillgaugeError(
    'conflict',
    `${file} was written by a newer Skillgauge (${version}). Upgrade to restore it.`,
  );
}

function requireFit(file: string, { version, tables }: Manifest, expected: Layout[]): void {
  if (isDeepStrictEqual(tables, expected)) return;
  throw new SkillgaugeError(
    'conflict',
    `${file} has other tables than Skillgauge ${version} was released with. Nothing was changed.`,
  );
}

/** Gives up each attempt after half a second and retries, so that a server's queries are not the ones to lose a deadlock. */
async function lockAll(tx: TransactionSql, tables: Layout[]): Promise<void> {
  await tx`set local lock_timeout = 500`;
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    try {
      await tx.savepoint((attempt) => attempt.unsafe(`lock table ${listed(tables)}`));
      await tx`set local lock_timeout = 0`;
      return;
    } catch (error) {
      if (!BUSY.test(systemCode(error))) throw error;
    }
  }
  throw new SkillgaugeError('unavailable', 'The database stays busy, perhaps with a backup. Nothing was changed.');
}

/** The tables must have been made or emptied in this transaction. */
async function load(tx: TransactionSql, file: string, tables: Layout[], backup: OpenBackup): Promise<void> {
  for (const table of tables) {
    const copy = await tx.unsafe(`copy ${withColumns(table)} from stdin (format binary, freeze)`).writable();
    await pipeline(backup.table(), copy).catch((error: Error) => {
      if (!BAD_ROWS.test(systemCode(error))) throw error;
      throw new SkillgaugeError(
        'invalid',
        `${file} has bad rows in ${table.name} (${error.message}). Nothing was changed.`,
      );
    });
  }
  await backup.finish();
}

/** Brings an older backup up to date in a schema of its own, which locks no live table. */
async function migrated(tx: TransactionSql, file: string, backup: OpenBackup): Promise<Stage> {
  const stage = await openStage(tx, backup.manifest.schema);
  requireFit(file, backup.manifest, stage.tables);
  await load(tx, file, stage.tables, backup);
  await resumeSequences(tx, stage.tables);
  await stage.migrate();
  return stage;
}

/** Puts a backup in the database's place, in one transaction. A server that runs meanwhile waits, and carries on. */
export async function restore(actor: Actor, file: string, { replace = false } = {}): Promise<BackupReport> {
  authorizeAdmin(actor, 'restore a backup');
  const tables = await dataTables(pg());
  const report = await readBackup(file, async (backup) => {
    await checkBackup(file);
    requireNotNewer(file, backup.manifest);
    const isOlder = backup.manifest.schema < newestShipped();
    if (!isOlder) requireFit(file, backup.manifest, tables);
    // Checked before the locks too, so that a refused restore blocks no queries.
    await requireReplaceable(pg(), tables, replace);
    await pg().begin(async (tx) => {
      await liftTimeouts(tx);
      const stage = isOlder ? await migrated(tx, file, backup) : null;
      await lockAll(tx, tables);
      await requireReplaceable(tx, tables, replace);
      await tx.unsafe(`truncate ${listed(tables)} restart identity`);
      await (stage ? stage.moveInto(tables) : load(tx, file, tables, backup));
      await resumeSequences(tx, tables);
      await pauseRestoredWork(tx);
      // An audit of the replaced data that is still under way must not find its row.
      await tx`update context_audits set id = gen_random_uuid()`;
      await tx.unsafe(`analyze ${listed(tables)}`);
    });
    const { version, created_at, counts } = backup.manifest;
    return { file: resolve(file), bytes: backup.bytes, version, created_at, counts };
  });
  const detail = { created_at: report.created_at, replace, ...report.counts };
  await recordAudit(actor, { action: 'backup.restore', team: null, target: basename(file), detail });
  return report;
}
