import { sum } from '@/core/arithmetic';
import { type Crew, outstanding, type Shift } from './crew';
import type { Spend } from './spend';

/** What a shift tells with each beat. It can be told twice, as when the answer was lost, with no harm done. */
export interface ShiftReport extends Spend {
  id: string;
  /** Under way, or waiting to be stored. */
  held: number[];
  /** Stored since the last answer. Any other trial that the shift had claimed is given back. */
  done: number[];
  /** How many trials are under way. */
  busy: number;
  /** Null if it wants no trials. */
  demand: Demand | null;
}

export interface Demand {
  /** How many trials it wants beyond those that it can start at once. */
  ahead: number;
  /** True of those that an earlier attempt at the run has scored. */
  isScored(trial: number): boolean;
}

export interface Deal {
  crew: Crew;
  /** How many trials the shift may have under way. */
  limit: number;
  trials: number[];
  /** Those of `trials` that another shift had, and may have stored before it died. */
  second_hand: number[];
}

/** The cap of a run that several workers may share, and how much of it is used up. */
export interface SharedCap {
  max_cost_usd: number;
  spent_usd: number;
}

/** Trials differ in cost, so the last stretch is reckoned at this many times the mean. */
const CAP_MARGIN = 3;

/** Only one process can count every call against the cap, so one alone does the first trial and the last few. */
function isNearCap(crew: Crew, { max_cost_usd, spent_usd }: SharedCap): boolean {
  const finished = crew.planned - outstanding(crew);
  return finished === 0 || spent_usd + (CAP_MARGIN * crew.concurrency * spent_usd) / finished >= max_cost_usd;
}

/** An even share of the run's concurrency, as far as the others have let go of theirs. */
function limitFor(crew: Crew, own: Shift, cap: SharedCap | null): number {
  const working = crew.shifts.filter((shift) => shift === own || shift.slots !== null);
  const sharers = cap && isNearCap(crew, cap) ? 1 : working.length;
  const rank = working.indexOf(own);
  const share = rank < sharers ? Math.ceil((crew.concurrency - rank) / sharers) : 0;
  const taken = sum(working.map((shift) => (shift === own ? 0 : (shift.slots ?? 0))));
  return Math.max(0, Math.min(share, crew.concurrency - taken));
}

/** Takes in a shift's report, and gives it its next trials. Null if it is no longer on the crew. */
export function dealTrials(before: Crew, report: ShiftReport, now: number, cap: SharedCap | null): Deal | null {
  const crew = structuredClone(before);
  const own = crew.shifts.find(({ id }) => id === report.id);
  if (!own) return null;
  const { held, done, busy, demand, spent_usd, unpriced_tokens } = report;
  const started = new Set([...held, ...done]);
  const unstarted = own.trials.filter((trial) => !started.has(trial));
  Object.assign(own, { trials: held, beat_at: now, spent_usd, unpriced_tokens });
  if (done.length > 0) crew.progress_at = now;
  crew.returned.unshift(...unstarted);

  const limit = demand && !crew.stop ? limitFor(crew, own, cap) : 0;
  // Under a shared cap every trial is asked for alone, which keeps the total spend up to date.
  const wanted = demand && limit > 0 ? Math.max(0, limit - busy) + (cap ? 0 : demand.ahead) : 0;
  const trials = crew.returned.splice(0, wanted);
  const second_hand = trials.slice(unstarted.length);
  for (; trials.length < wanted && crew.next < crew.planned; crew.next++)
    if (!demand?.isScored(crew.next)) trials.push(crew.next);
  own.trials = [...held, ...trials];
  own.slots = demand || busy > 0 ? Math.max(busy, limit) : null;
  return { crew, limit, trials, second_hand };
}
