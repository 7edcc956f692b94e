import type { TransactionSql } from 'postgres';
import { digest } from '@/core/storage/digest';
import type { TrialRow } from '@/db/schema/trials';
import type { PreparedCapture } from './prepared-capture';

/** Without content, a trial keeps which assertions it met, and not what the prompt or the reply said. */
function withoutText(trial: TrialRow, promptNamed: boolean): TrialRow {
  const prompt_id = promptNamed ? trial.prompt_id : digest(trial.prompt_id).slice(0, 12);
  return {
    ...trial,
    prompt_id,
    prompt_text: '',
    assertions: trial.assertions.map(({ type, passed }) => ({ type, passed })),
  };
}

/** Puts captures in the runs that they name, making those that are new, and returns their rows for `trials`. */
export async function joinRuns(
  tx: TransactionSql,
  team: string,
  keepContent: boolean,
  captures: PreparedCapture[],
): Promise<TrialRow[]> {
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
    return keepContent ? { ...trial.row, run_id } : withoutText({ ...trial.row, run_id }, trial.prompt_named);
  });
}
