import { LOCAL_ACTOR } from '@/core/access/actor';
import { fireSchedules, syncFileSchedules } from '@/services/benchmarks/fire-schedules';
import { redispatchConfirmations } from '@/services/comparisons/queue-confirmation';
import { redispatchLoops } from '@/services/loops/queue-loop';
import { redispatchProposals } from '@/services/proposals/queue-proposal';
import { redispatchChecks } from '@/services/routing/queue-check';

/** Walking the workspace is the dear part, and cron counts in minutes. */
const SYNC_EVERY_MS = 60_000;

let syncedAt = 0;

/** Offers again the work whose worker died or whose job was lost, and starts the runs that are due. */
export async function tendRuns(): Promise<void> {
  await redispatchLoops();
  await redispatchProposals();
  await redispatchConfirmations();
  await redispatchChecks();
  await fireSchedules(LOCAL_ACTOR);
  if (Date.now() - syncedAt < SYNC_EVERY_MS) return;
  syncedAt = Date.now();
  await syncFileSchedules(LOCAL_ACTOR);
}
