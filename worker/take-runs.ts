import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import { log, logFault } from '@/adapters/log';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { RunStop } from '@/core/benchmark/run-stop';
import { isDatabaseDown } from '@/core/database-errors';
import { isSkillgaugeError } from '@/core/errors';
import { executeRun } from '@/services/runs/execute-run';
import { findOpenRuns } from '@/services/runs/open-runs';
import { cutOffFrozenWorkers } from '@/services/workers/cut-off-frozen';
import { markAlive, markGone } from '@/services/workers/live-workers';

const LOOK_MS = 500;
const BEAT_MS = 2000;

/** Each has connectors of its own. As many again may be winding down. */
const RUNS_AT_A_TIME = 4;

/** After this long a run gives its place to one that no worker is on. */
const TURN_MS = 10_000;

interface Place {
  since: number;
  windDown: AbortController;
  left: Promise<void>;
}

export interface RunTaker {
  /** The id by which this worker is known to be up. */
  worker: string;
  start(): Promise<void>;
  /** Looks for runs now, without waiting for the next look. */
  wake(): Promise<void>;
  /** Starts no more trials, and hands back those that are not done within `graceMs`. */
  close(graceMs: number): Promise<void>;
}

/** The next look or beat makes up for one that the database missed. */
function unlessOutage(error: unknown): void {
  if (!isDatabaseDown(error)) logFault(error);
}

/** Has this worker join every queued run that has room for it, be the run new or long under way. */
export function createRunTaker(turnMs: number = TURN_MS): RunTaker {
  const worker = randomUUID();
  const places = new Map<string, Place>();
  const shutdown = new AbortController();
  const inTurn = pLimit(1);
  const timers: NodeJS.Timeout[] = [];
  let isOpen = false;

  function join(run_id: string): void {
    const windDown = new AbortController();
    const left = executeRun(LOCAL_ACTOR, run_id, { worker, signal: shutdown.signal, windDown: windDown.signal })
      .then(
        () => void setImmediate(wake),
        (error: unknown) => {
          if (isSkillgaugeError(error)) log.warn(`This worker cannot serve a run: ${error.message}`, { run_id });
          else unlessOutage(error);
        },
      )
      .finally(() => places.delete(run_id));
    places.set(run_id, { since: Date.now(), windDown, left });
  }

  async function look(): Promise<void> {
    const open = (await findOpenRuns(worker)).filter(({ id }) => !places.has(id));
    for (const { id, attended } of open.sort((a, b) => Number(a.attended) - Number(b.attended))) {
      if (!isOpen || places.size >= 2 * RUNS_AT_A_TIME) return;
      const working = [...places.values()].filter(({ windDown }) => !windDown.signal.aborted);
      const longest = working.length < RUNS_AT_A_TIME ? undefined : working[0];
      if (longest && (attended || Date.now() - longest.since < turnMs)) return;
      longest?.windDown.abort();
      join(id);
    }
  }

  async function wake(): Promise<void> {
    if (isOpen && inTurn.pendingCount === 0) await inTurn(look).catch(unlessOutage);
  }

  function beat(): void {
    Promise.all([markAlive(worker), cutOffFrozenWorkers()]).catch(unlessOutage);
  }

  return {
    worker,
    async start() {
      await markAlive(worker);
      isOpen = true;
      timers.push(setInterval(wake, LOOK_MS), setInterval(beat, BEAT_MS));
      void wake();
    },
    wake,
    async close(graceMs) {
      isOpen = false;
      for (const timer of timers) clearInterval(timer);
      for (const { windDown } of places.values()) windDown.abort();
      const grace = setTimeout(() => shutdown.abort(new RunStop('interrupted', 'Its worker was stopped.')), graceMs);
      await Promise.all([markGone(worker).catch(unlessOutage), ...[...places.values()].map(({ left }) => left)]);
      clearTimeout(grace);
    },
  };
}
