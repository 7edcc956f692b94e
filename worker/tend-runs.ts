import { LOCAL_ACTOR } from '@/core/access/actor';
import { fireSchedules, syncFileSchedules } from '@/services/benchmarks/fire-schedules';
import { dispatchLoops } from '@/services/loops/queue-loop';
import { redispatchProposals } from '@/services/proposals/queue-proposal';
import { dispatchRuns } from '@/services/runs/dispatch-runs';
import { settleDeadRuns } from '@/services/runs/settle-dead-runs';

/** Walking the workspace is the dear part, and cron counts in minutes. */
const SYNC_EVERY_MS = 60_000;

let syncedAt = 0;

/** Takes up runs, loops and proposals whose worker died or whose job was lost, and starts those that are due. */
export async function tendRuns(): Promise<void> {
  await settleDeadRuns();
  await dispatchRuns();
  await dispatchLoops();
  await redispatchProposals();
  await fireSchedules(LOCAL_ACTOR);
  if (Date.now() - syncedAt < SYNC_EVERY_MS) return;
  syncedAt = Date.now();
  await syncFileSchedules(LOCAL_ACTOR);
}
