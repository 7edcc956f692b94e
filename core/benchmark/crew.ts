import type { StopReason } from './run';

/** An executor renews its lease every second, and counts as dead after this long without. */
export const LEASE_SECONDS = 8;

/** One process's part in a run. Trials are named by their place in the plan, and times are the database's, in ms. */
export interface Shift {
  id: string;
  beat_at: number;
  /** How many trials it may run at a time; null while it opens its tools. */
  slots: number | null;
  /** Claimed, and not yet stored. */
  trials: number[];
  spent_usd: number | null;
  unpriced_tokens?: number;
}

/** Who executes a run, and which trials each has. Every trial is stored, or claimed by one shift, or still to be had. */
export interface Crew {
  planned: number;
  concurrency: number;
  /** Oldest first. */
  shifts: Shift[];
  /** No trial from here on has been handed out. */
  next: number;
  /** Handed out and given back, or taken from a shift that died. */
  returned: number[];
  /** The workers that could not serve the run, as for want of a key. */
  declined: string[];
  /** What one shift found, and ends the run for all. */
  stop: { reason: StopReason; message: string } | null;
  progress_at: number | null;
}

export function newCrew(planned: number, concurrency: number): Crew {
  return { planned, concurrency, shifts: [], next: 0, returned: [], declined: [], stop: null, progress_at: null };
}

export function unclaimed({ planned, next, returned }: Crew): number {
  return planned - next + returned.length;
}

export function outstanding(crew: Crew): number {
  return crew.shifts.reduce((count, { trials }) => count + trials.length, unclaimed(crew));
}

/** Takes shifts off the crew, and puts their trials back. */
export function withoutShifts(crew: Crew, leaves: (shift: Shift) => boolean): Crew {
  return {
    ...crew,
    shifts: crew.shifts.filter((shift) => !leaves(shift)),
    returned: [...new Set([...crew.shifts.filter(leaves).flatMap(({ trials }) => trials), ...crew.returned])],
  };
}

export interface Clock {
  now: number;
  /** When the database started. Nobody could renew a lease while it was down, so silence counts from then. */
  up_since: number;
}

/** The shift `own` is evidently alive, however long it was held up. */
export function withoutDead(crew: Crew, { now, up_since }: Clock, own?: string): Crew {
  return withoutShifts(
    crew,
    ({ id, beat_at }) => id !== own && now - Math.max(beat_at, up_since) > LEASE_SECONDS * 1000,
  );
}

/** A run that nobody is on always has room, if only for somebody to wind it up. */
export function hasRoom(crew: Crew): boolean {
  return crew.shifts.length === 0 || (!crew.stop && crew.shifts.length < crew.concurrency && unclaimed(crew) > 0);
}

export function declinedByAll(crew: Crew, workers: string[]): boolean {
  return workers.every((worker) => crew.declined.includes(worker));
}
