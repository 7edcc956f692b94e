export interface JobKind<Payload> {
  /** How many one worker runs at a time. */
  concurrency: number;
  /** For a job that the workers give themselves: once per interval, however many workers there are. */
  everyMs?: number;
  /** Never set: it carries the payload's type. */
  payload?: Payload;
}

function job<Payload = Record<string, never>>(concurrency: number, everyMs?: number): JobKind<Payload> {
  return { concurrency, everyMs };
}

export interface TrialsJob {
  run_id: string;
  /** The run's `executor` when this job was added. Once the run has another, the job does nothing. */
  executor: string;
  /** The batch in hand, as indexes into the run's plan. */
  batch: number[];
  /** This job's part of the run's concurrency. */
  concurrency: number;
  /** It is the run's only job, so that one process counts every call against the spending cap. */
  alone: boolean;
}

/**
 * Every kind of job. Each is a queue of its own, so that long jobs never hold up short ones. A payload carries no
 * content, and a job is safe to repeat.
 */
export const JOBS = {
  heartbeat: job(1, 15_000),
  run: job<{ run_id: string; executor?: string }>(8),
  trials: job<TrialsJob>(32),
  confirm: job<{ baseline_id: string; candidate_id: string }>(2),
  propose: job<{ proposal_id: string }>(2),
  loop: job<{ loop_id: string }>(2),
  jeopardy: job<{ benchmark_id: string; confirm: boolean }>(2),
  draft: job<{ draft_id: string }>(2),
  review: job<{ review_id: string }>(2),
  sessions: job(1, 5000),
  audits: job(1, 2000),
  schedules: job(1, 10_000),
  alerts: job(1, 30_000),
  'bloat-alerts': job(1, 3_600_000),
  retention: job(1, 3_600_000),
};

export type JobName = keyof typeof JOBS;

export type JobPayloads = { [Name in JobName]: NonNullable<(typeof JOBS)[Name]['payload']> };

export interface JobContext<Payload = unknown> {
  /** The id of the worker that has the job. */
  worker: string;
  /** Aborts with an `interrupted` `RunStop` when the worker stops. The job then goes back on the queue. */
  signal: AbortSignal;
  /** A worker has died or frozen while it had this job. */
  hasStalled: boolean;
  /** Once the handler has returned, the job waits for `children`, if any, and then runs again with this payload. */
  continueWith(payload: Payload, children?: TrialsJob[]): void;
  /** Leaves the job to other workers once the handler has returned. False if every worker that is up has declined it. */
  decline(reason: unknown, payload?: Payload): Promise<boolean>;
}

export type JobHandler<Payload> = (payload: Payload, context: JobContext<Payload>) => Promise<unknown>;

export type JobHandlers = { [Name in JobName]: JobHandler<JobPayloads[Name]> };
