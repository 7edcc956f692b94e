import { pg } from '@/db/client';
import type { RunRow } from './run-rows';

/** Runs that could not start and cost nothing would only clutter a history. Any that has trials or spend stays. */
export async function discardRuns(rows: RunRow[]): Promise<void> {
  await pg()`
    delete from runs where id = any(${rows.map(({ id }) => id)}::uuid[])
      and spent_usd is null and not exists (select from trials where run_id = runs.id)`;
}
