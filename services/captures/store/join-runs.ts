import type { TransactionSql } from 'postgres';
import type { TrialRow } from '@/db/schema/trials';
import type { PreparedCapture } from './prepared-capture';

/** Puts captures in the runs that they name, making those that are new, and returns their rows for `trials`. */
export async function joinRuns(tx: TransactionSql, team: string, captures: PreparedCapture[]): Promise<TrialRow[]> {
  const firsts = new Map(
    captures.toReversed().flatMap(({ trial, row }) => (trial ? [[trial.run, { row, trial }] as const] : [])),
  );
  if (firsts.size === 0) return [];
  const wanted = [...firsts]
    .reverse()
    .map(([name, { row, trial }]) => ({ team, name, ...trial.agent, project: row.project, created_at: row.timestamp }));
  const runs = await tx<{ id: string; name: string }[]>`
    insert into runs ${tx(wanted)} on conflict (team, name) do update set revision = runs.revision + 1 returning id, name`;
  const ids = new Map(runs.map(({ id, name }) => [name, id]));

  return captures.flatMap(({ trial, row }) => {
    const run_id = trial && ids.get(trial.run);
    if (!trial || !run_id) return [];
    row.run_id = run_id;
    return { ...trial.row, run_id };
  });
}
