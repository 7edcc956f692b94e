import { randomUUID } from 'node:crypto';
import { type Crew, hasRoom, newCrew, withoutDead } from '@/core/benchmark/crew';
import type { RunRow } from '@/services/runs/run-rows';
import { changeCrew } from './crew-rows';

export interface Joined {
  shift_id: string;
  /** No trial has been handed out, and nobody else is on the run. */
  is_first: boolean;
}

/** A command's run has one shift, and a run for the workers as many as it has room for. Null if there is none. */
export function joinRun(run: RunRow, concurrency: number): Promise<Joined | null> {
  const shift_id = randomUUID();
  return changeCrew(run.id, (row) => {
    const kept = run.for_workers && row.crew && withoutDead(row.crew, row);
    const crew: Crew = kept || newCrew(run.planned_trials ?? 0, concurrency);
    if (row.status !== 'queued' && !(row.status === 'running' && kept && hasRoom(kept))) return null;
    const shifts = [...crew.shifts, { id: shift_id, beat_at: row.now, slots: null, trials: [], spent_usd: null }];
    return {
      shift_id,
      is_first: crew.next === 0 && shifts.length === 1,
      changes: { crew: { ...crew, shifts }, status: 'running' as const, finished_at: null },
    };
  });
}
