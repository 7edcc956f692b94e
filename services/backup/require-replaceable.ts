import type { Sql, TransactionSql } from 'postgres';
import type { Layout } from '@/core/backup/manifest';
import { SkillgaugeError } from '@/core/errors';

/**
 * A server writes some rows just by starting, and by its owner signing in. In these tables, only the rows that meet the
 * condition are somebody's work. In any other, every row is.
 */
const WORK: Record<string, string> = {
  teams: 'retention_days is not null or not keep_content',
  users: '(select count(*) from users) > 1',
  user_sessions: 'false',
  user_accounts: 'password is not null',
  verifications: 'false',
  skills: `path is null or path ~ '^(/|[A-Za-z]:)'`,
  skill_versions: 'version is distinct from 1',
  skill_files: 'false',
  benchmarks: 'cron is not null and not cron_from_file',
  connector_checks: 'false',
  routing_checks: 'false',
};

async function requireEmpty(sql: Sql | TransactionSql, tables: Layout[]): Promise<void> {
  const probes = tables.map(
    ({ name }) => `(select '${name}' as name from "${name}" where ${WORK[name] ?? 'true'} limit 1)`,
  );
  const found = (await sql.unsafe<{ name: string }[]>(probes.join(' union all '))).map(({ name }) => name);
  if (found.length === 0) return;
  const telling = found.filter((name) => ['captures', 'runs', 'skills', 'users', 'api_keys'].includes(name));
  const held = (telling.length > 0 ? telling : found).join(', ').replaceAll('_', ' ');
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
    ) work where heartbeat_at > now() - interval '20 seconds' limit 1`;
  if (busy) throw new SkillgaugeError('conflict', 'A run is under way. Cancel it, or let it end, and restore again.');
}

export function requireReplaceable(sql: Sql | TransactionSql, tables: Layout[], replace: boolean): Promise<void> {
  return replace ? requireIdle(sql) : requireEmpty(sql, tables);
}
