/** Every job and its payload. A payload carries ids only, and a job is safe to repeat. */
export interface JobPayloads {
  heartbeat: Record<string, never>;
  run: { run_id: string };
  confirm: { baseline_id: string; candidate_id: string };
  propose: { proposal_id: string };
  loop: { loop_id: string };
  jeopardy: { benchmark_id: string; confirm: boolean };
  alerts: Record<string, never>;
  'bloat-alerts': Record<string, never>;
  retention: Record<string, never>;
  'tend-runs': Record<string, never>;
}

export type JobName = keyof JobPayloads;

export interface JobSettings {
  /** How many one worker runs at a time. */
  concurrency: number;
  /** For a job that the workers give themselves: once per interval, however many workers there are. */
  everyMs?: number;
}

/** Each name is a queue of its own, so that long jobs never hold up short ones. */
export const JOBS: Record<JobName, JobSettings> = {
  heartbeat: { concurrency: 1, everyMs: 15_000 },
  run: { concurrency: 1 },
  confirm: { concurrency: 2 },
  propose: { concurrency: 2 },
  loop: { concurrency: 2 },
  jeopardy: { concurrency: 2 },
  alerts: { concurrency: 1, everyMs: 30_000 },
  'bloat-alerts': { concurrency: 1, everyMs: 3_600_000 },
  retention: { concurrency: 1, everyMs: 3_600_000 },
  'tend-runs': { concurrency: 1, everyMs: 10_000 },
};

export interface JobContext {
  /** Aborts when the worker stops. Reject then, and the job goes back on the queue for the next worker. */
  signal: AbortSignal;
}

export type JobHandler<Name extends JobName> = (payload: JobPayloads[Name], context: JobContext) => Promise<unknown>;

export type JobHandlers = { [Name in JobName]: JobHandler<Name> };
