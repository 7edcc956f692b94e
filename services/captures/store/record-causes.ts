import type { TransactionSql } from 'postgres';
import { isShellTool } from '@/core/clients/shell-programs';
import { asUuid, digest } from '@/core/digest';
import { type Cause, causeWithoutText } from '@/core/failures/cause';
import { storableJson } from '@/core/text';
import type { CaptureRow } from '@/db/schema/captures';

type Failing = Pick<CaptureRow, 'cause_id' | 'failure_kind'> &
  Partial<Pick<CaptureRow, 'status' | 'run_id' | 'routine'>>;

/** A command fails alike in every client's shell, so they share a group. One that several have met has this tool. */
const ANY_SHELL = 'shell';

/** Collects the failure causes of one batch, and saves them together. */
export interface CauseRecorder {
  /** Sets the row's `cause_id` if it is failing. `cause` is null if the capture has no content to find one in. */
  assign(row: Failing, cause: Cause | null): void;
  save(): Promise<void>;
}

export function causeRecorder(tx: TransactionSql, team: string): CauseRecorder {
  const causes = new Map<string, Cause>();
  const trials: Failing[] = [];
  return {
    assign(row, known) {
      if (row.failure_kind === null || row.cause_id !== null) return;
      const { routine = false } = row;
      const found = known ?? causeWithoutText(row.failure_kind, row.status);
      // Ordinary work is no skill's doing.
      const cause = { ...found, routine, skill: routine ? null : found.skill };
      const { kind, tool, error, assertion, skill, category } = cause;
      const marks = category || routine ? [category, routine] : [];
      const source = kind === 'tool' && isShellTool(tool) ? ANY_SHELL : tool;
      row.cause_id = asUuid(digest(JSON.stringify([team, kind, source, error, assertion, skill, ...marks])));
      const first = causes.get(row.cause_id) ?? cause;
      causes.set(row.cause_id, first.tool === tool ? first : { ...first, tool: source });
      if (row.run_id) trials.push(row);
    },
    async save() {
      if (causes.size === 0) return;
      const rows = [...causes].map(([id, cause]) => ({ id, team, ...storableJson(cause) }));
      await tx`insert into failure_causes select * from json_populate_recordset(null::failure_causes, ${tx.json(rows)}::json)
        on conflict (id) do update set tool = ${ANY_SHELL} where failure_causes.tool <> excluded.tool`;
      if (trials.length === 0) return;
      // Runs that test a proposal or confirm a changed result are experiments, so their failures join no failure group.
      const experiments = await tx<{ id: string }[]>`
        select id from runs where id = any(${[...new Set(trials.flatMap(({ run_id }) => run_id ?? []))]}::uuid[]) and purpose <> 'benchmark'`;
      for (const row of trials) if (experiments.some(({ id }) => id === row.run_id)) row.cause_id = null;
    },
  };
}
