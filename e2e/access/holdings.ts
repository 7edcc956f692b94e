import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { workspaceRoot } from '@/adapters/env';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { settleProposals } from '@/services/proposals/proposal-rows';
import { refreshRuns } from '@/services/runs/store-summary';
import { syncWorkspace } from '@/services/skills/sync-workspace';
import type { SeededTeam } from './seeded-team';

/** For each team, every row of any table that names it or a thing of its, and every file in its folder. */
export async function holdingsOf(teams: SeededTeam[]): Promise<string[][]> {
  // Anyone's read may bring these up to date, or give up on a run that nobody has started, which is no change of theirs.
  await pg()`update runs set heartbeat_at = '2100-01-01' where status = 'queued' and not for_workers`;
  await syncWorkspace(LOCAL_ACTOR);
  await Promise.all([settleProposals(), refreshRuns(undefined)]);
  // A server admin's Overview, which an action renders again, stores what it works out for each team in `context_audits`.
  const tables = await pg()<{ name: string }[]>`
    select tablename as name from pg_tables where schemaname = 'public' and tablename <> 'context_audits'`;
  const selects = tables.map((table) => `select (to_jsonb(t) - 'last_used_at')::text as row from "${table.name}" t`);
  const rows = (await pg().unsafe<{ row: string }[]>(selects.join(' union all '))).map(({ row }) => row);
  return teams.map(({ name, marker, secrets }) => {
    const ids = new Set(secrets);
    const isHeld = (row: string): boolean =>
      row.includes(name) || row.includes(marker) || (row.match(/[\da-f-]{36}/g) ?? []).some((id) => ids.has(id));
    const files = globSync(`${name}/**`, { cwd: workspaceRoot(), absolute: true, dot: true });
    return [...rows.filter(isHeld), ...files.map((file) => file + readFileSync(file, 'utf8'))].sort();
  });
}
