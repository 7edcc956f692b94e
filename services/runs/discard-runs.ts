import { pg } from '@/db/client';
import type { RunRow } from './run-rows';

/** Runs that could not start would only clutter a history. If any of them has trials or has spent anything, all stay. */
export async function discardRuns(rows: RunRow[]): Promise<void> {
  const ids = rows.map(({ id }) => id);
  await pg()`
    delete from runs where id = any(${ids}::uuid[])
      and not exists (select from runs where id = any(${ids}::uuid[]) and (spent_usd is not null or unpriced_tokens > 0))
      and not exists (select from trials where run_id = any(${ids}::uuid[]))`;
}
