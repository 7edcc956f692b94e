import { type Clock, withoutDead } from '@/core/benchmark/crew';
import { type Deal, dealTrials, type ShiftReport } from '@/core/benchmark/deal-trials';
import { toPico, toUsd } from '@/core/pricing/money';
import type { RunRow } from '@/services/runs/run-rows';
import { changeCrew } from './crew-rows';

export interface ShiftAnswer extends Deal, Pick<Clock, 'now'> {
  cancel_requested: boolean;
  /** Under the same cap, by all but this shift. */
  spent_elsewhere: number;
}

/** Renews a shift's lease, books what it has spent and claims its next trials. Null if it was given up for dead. */
export function reportShift(run: RunRow, report: ShiftReport): Promise<ShiftAnswer | null> {
  return changeCrew(run.id, (row) => {
    const { now, cancel_requested } = row;
    const booked = toPico(row.crew?.shifts.find(({ id }) => id === report.id)?.spent_usd ?? 0);
    const plusOwn = (usd: number | null): number => toUsd(toPico(usd ?? 0) - booked + toPico(report.spent_usd ?? 0));
    const { max_cost_usd, for_workers } = run;
    const cap = for_workers && max_cost_usd !== null ? { max_cost_usd, spent_usd: plusOwn(row.group_spent_usd) } : null;
    const deal = row.crew && dealTrials(withoutDead(row.crew, row, report.id), report, now, cap);
    if (!deal) return null;
    const changes = {
      crew: deal.crew,
      spent_usd: report.spent_usd === null ? undefined : plusOwn(row.spent_usd),
      // A shift that was only held up takes back a run that has been settled as dead.
      status: row.finished_at === null ? ('running' as const) : undefined,
    };
    return { ...deal, now, cancel_requested, spent_elsewhere: toUsd(toPico(row.group_spent_usd) - booked), changes };
  });
}
