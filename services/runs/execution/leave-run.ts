import { sql } from 'drizzle-orm';
import { type Crew, declinedByAll, unclaimed, withoutDead, withoutShifts } from '@/core/benchmark/crew';
import type { RunStatus } from '@/core/benchmark/run';
import { RunStop } from '@/core/benchmark/run-stop';
import { storableText } from '@/core/text';
import type { RunRow } from '@/services/runs/run-rows';
import { liveWorkers } from '@/services/workers/live-workers';
import { type CrewChanges, changeCrew } from './crew-rows';
import { shortfallOf } from './shortfall';

export interface Parting {
  shift_id: string;
  worker: string | undefined;
  /** Why it stopped, unless it ran out of trials. */
  stop: RunStop | null;
  /** The trials that it stored as errored. */
  errored: number[];
}

export const CANCELLED: RunStop = new RunStop('cancelled', 'The run was cancelled.');

/** A spent budget ends the run. An error may be this worker's alone, so the others get what it failed at. */
function withFindings(crew: Crew, { worker, stop, errored }: Parting): Crew {
  if (stop?.reason === 'budget') return { ...crew, stop: { reason: 'budget', message: storableText(stop.message) } };
  if (stop?.reason !== 'error' || !worker) return crew;
  return { ...crew, declined: [...crew.declined, worker], returned: [...new Set([...errored, ...crew.returned])] };
}

/** Why a run that lacks trials ends as its last shift leaves; null if it is to wait for another worker. */
function endingOf(run: RunRow, crew: Crew, stop: RunStop | null, shortfall: RunStop): Crew['stop'] {
  if (!run.for_workers || stop?.reason === 'cancelled' || stop?.reason === 'error') return stop ?? shortfall;
  return crew.stop ?? (unclaimed(crew) > 0 ? null : shortfall);
}

/**
 * Takes a shift off its run. The last to leave says how the run ends, which so happens once. True if this one has found
 * the run complete: it then stays on, to compare the run with its baseline.
 */
export async function leaveRun(run: RunRow, parting: Parting): Promise<boolean> {
  const { shift_id, worker, stop } = parting;
  const left = await changeCrew(run.id, async (row): Promise<{ changes: CrewChanges } | null> => {
    const present = row.crew && withoutDead(row.crew, row, shift_id);
    const own = present?.shifts.find(({ id }) => id === shift_id);
    if (!present || !own) return null;
    const crew = withFindings(
      withoutShifts(present, (shift) => shift === own),
      parting,
    );
    if (crew.shifts.length > 0) return { changes: { crew } };

    // Even with every trial stored, a worker that can serve the run is better placed to confirm its flips.
    const hasFailed = worker !== undefined && stop?.reason === 'error' && !row.cancel_requested;
    if (hasFailed && !declinedByAll(crew, await liveWorkers())) return { changes: { crew, status: 'queued' } };

    const shortfall = await shortfallOf(run);
    const ending = shortfall && (row.cancel_requested ? CANCELLED : endingOf(run, crew, stop, shortfall));
    if (shortfall && !ending) return { changes: { crew, status: 'queued' } };
    const status: RunStatus = !ending ? 'complete' : ending.reason === 'cancelled' ? 'cancelled' : 'incomplete';
    return {
      changes: {
        crew: { ...crew, shifts: ending ? [] : [{ ...own, beat_at: row.now, trials: [] }] },
        status,
        stop_reason: ending?.reason ?? null,
        stop_message: ending && storableText(ending.message),
        finished_at: sql`now()`,
      },
    };
  });
  return left?.changes.status === 'complete';
}

/** Lets go of a complete run. With `again`, the next worker finds every trial stored, and goes on with the fresh ones. */
export async function releaseRun(id: string, shiftId: string, again: boolean): Promise<void> {
  await changeCrew(id, ({ crew, cancel_requested }) => {
    if (!crew?.shifts.some((shift) => shift.id === shiftId)) return null;
    const status = again && !cancel_requested ? ('queued' as const) : undefined;
    return { changes: { crew: withoutShifts(crew, (shift) => shift.id === shiftId), status } };
  });
}
