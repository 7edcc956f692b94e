import { type Clock, withoutDead } from '@/core/benchmark/crew';
import { type Deal, dealTrials, type ShiftReport } from '@/core/benchmark/deal-trials';
import { addSpend, capUsed, NOTHING_SPENT, type Spend } from '@/core/benchmark/spend';
import type { RunRow } from '@/services/runs/run-rows';
import { changeCrew } from './crew-rows';

export interface ShiftAnswer extends Deal, Pick<Clock, 'now'> {
  cancel_requested: boolean;
  /** Under the same cap, by all but this shift. */
  spent_elsewhere: Spend;
}

/** Renews a shift's lease, books what it has spent and claims its next trials. Null if it was given up for dead. */
export function reportShift(run: RunRow, report: ShiftReport): Promise<ShiftAnswer | null> {
  return changeCrew(run.id, (row) => {
    const { now, cancel_requested } = row;
    const booked = { ...NOTHING_SPENT, ...row.crew?.shifts.find(({ id }) => id === report.id) };
    const plusOwn = (spend: Spend): Spend => addSpend(addSpend(spend, booked, -1), report);
    const { max_cost_usd, for_workers } = run;
    const cap =
      for_workers && max_cost_usd !== null ? { max_cost_usd, spent_usd: capUsed(plusOwn(row.group_spent)) } : null;
    const deal = row.crew && dealTrials(withoutDead(row.crew, row, report.id), report, now, cap);
    if (!deal) return null;
    const changes = {
      crew: deal.crew,
      ...plusOwn(row),
      // A shift that was only held up takes back a run that has been settled as dead.
      status: row.finished_at === null ? ('running' as const) : undefined,
    };
    return { ...deal, now, cancel_requested, spent_elsewhere: addSpend(row.group_spent, booked, -1), changes };
  });
}
