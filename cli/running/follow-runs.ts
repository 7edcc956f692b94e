import { setTimeout as sleep } from 'node:timers/promises';
import { joinNonEmpty, note, progressLine } from '@/cli/output';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { formatUsd } from '@/core/format/money';
import { formatCount } from '@/core/format/number';
import { cancelRun } from '@/services/runs/cancel-run';
import type { RunGroup } from '@/services/runs/plan-runs';
import { getRunProgress, isBusy, type RunProgress } from '@/services/runs/run-progress';
import { retryForAMinute } from '@/services/tasks/heartbeat';
import { countWorkers } from '@/services/tasks/workers';
import { whyPaused } from './note-waiting';

const POLL_MS = 400;

/** A worker that has only just started needs a moment to make itself known. */
const WORKER_GRACE_MS = 3000;

function describeProgress(runs: RunProgress[]): string {
  const total = (key: 'planned_trials' | 'trials' | 'trials_passed' | 'trials_errored' | 'spent_usd'): number =>
    runs.reduce((sum, run) => sum + (run[key] ?? 0), 0);
  if (runs.every(({ status }) => status === 'queued')) return 'Waiting for a worker';
  const failed = total('trials') - total('trials_passed') - total('trials_errored');
  const parts = [
    `${formatCount(total('trials'))} of ${formatCount(total('planned_trials'))} trials`,
    failed > 0 && `${formatCount(failed)} failed`,
    total('trials_errored') > 0 && `${formatCount(total('trials_errored'))} errored`,
    total('spent_usd') > 0 && `${formatUsd(total('spent_usd'))} spent`,
    runs.some(({ comparing }) => comparing) && 'comparing with the baseline',
  ];
  return joinNonEmpty(parts, ', ');
}

function progressOf({ runs }: RunGroup): Promise<RunProgress[]> {
  const ids = runs.map(({ id }) => id);
  return getRunProgress(LOCAL_ACTOR, ids);
}

/** Shows how far a group has come for as long as `work` takes. */
export async function withProgress<T>(group: RunGroup, work: Promise<T>): Promise<T> {
  const line = progressLine();
  const update = (): Promise<void> => progressOf(group).then((runs) => line.show(() => describeProgress(runs)));
  // A failed progress query is no reason to stop the run.
  const timer = setInterval(() => update().catch(() => {}), POLL_MS);
  return work.finally(() => {
    clearInterval(timer);
    line.clear();
  });
}

/** Waits for the workers to finish a group; Ctrl-C cancels it. False if no worker is up, unless it `mustWait` for one. */
export async function waitForWorkers(group: RunGroup, mustWait: boolean, signal: AbortSignal): Promise<boolean> {
  let line = progressLine();
  let pause: string | undefined;
  const giveUpAt = mustWait ? Infinity : Date.now() + WORKER_GRACE_MS;
  let cancelled = false;
  try {
    const poll = (): Promise<RunProgress[]> => retryForAMinute(() => progressOf(group));
    for (let runs = await poll(); runs.some(isBusy); runs = await poll()) {
      const untouched = runs.every(({ status, trials }) => status === 'queued' && trials === 0);
      if (untouched && Date.now() > giveUpAt && (await countWorkers()) === 0) return false;
      if (signal.aborted && !cancelled) {
        cancelled = true;
        await cancelRun(LOCAL_ACTOR, group.main.id).catch((error: Error) => note(error.message));
      }
      const [reason] = await whyPaused([group.main.team]).catch(() => [pause]);
      if (reason && reason !== pause) {
        line.clear();
        note(`${reason} The run goes on by itself then; Ctrl-C cancels it.`);
        line = progressLine();
      }
      pause = reason;
      if (!pause) line.show(() => describeProgress(runs));
      await sleep(POLL_MS);
    }
    return true;
  } finally {
    line.clear();
  }
}
