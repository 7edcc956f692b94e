import { capUsed, type Spend } from './spend';

/** A run with a higher concurrency than this has several trials at a time in each of its jobs. */
const MOST_JOBS = 32;

/** Below this many trials in a run, the cost of one job for each does not show. */
export const MANY_TRIALS = 200;

const BATCH_MS = 1000;
const LARGEST_BATCH = 500;
/** A few quick trials do not prove that the rest are quick. */
const GROWTH = 8;

/** Trials differ in cost, so those to come are estimated at this many times the mean. */
const CAP_MARGIN = 3;

/** The concurrency of each of a run's jobs. They add up to the run's, unless it has fewer trials than that. */
export function splitConcurrency(concurrency: number, trials: number): number[] {
  const total = Math.min(concurrency, trials);
  const jobs = Math.min(total, MOST_JOBS);
  return Array.from({ length: jobs }, (_, job) => Math.ceil((total - job) / jobs));
}

export interface CapUse {
  max_cost_usd: number;
  spent: Spend;
  /** How many trials of the run are stored. */
  trials: number;
}

/**
 * How many rounds of `concurrency` trials can be handed out with no danger to the cap. With none, which is so before
 * the first trial and near the cap, one process must count every call.
 */
export function affordableRounds(cap: CapUse | null, concurrency: number): number {
  if (cap === null) return Infinity;
  const used = capUsed(cap.spent);
  const left = cap.max_cost_usd - used;
  if (cap.trials === 0 || left <= 0) return 0;
  return Math.floor((left * cap.trials) / (CAP_MARGIN * concurrency * used));
}

export interface Pace {
  /** The size of the job's last batch, in rounds of its concurrency, and how long its trials took. */
  rounds: number;
  ms: number;
  /** The run's trials in all, those that no job has yet, and its concurrency. */
  planned: number;
  waiting: number;
  concurrency: number;
}

/**
 * About a second's worth. Towards the end it is the job's share of what is left, so that the jobs end together, but at
 * least a quarter of a second's worth, below which the job would cost more than its trials.
 */
export function nextBatchRounds({ rounds, ms, planned, waiting, concurrency }: Pace, affordable: number): number {
  if (planned <= MANY_TRIALS) return 1;
  const inASecond = (rounds * BATCH_MS) / ms;
  const share = Math.max(waiting / concurrency, inASecond / 4);
  return Math.max(1, Math.floor(Math.min(inASecond, share, GROWTH * rounds, LARGEST_BATCH, affordable)));
}
