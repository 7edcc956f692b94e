import type { JobHandlers } from '@/adapters/queue/jobs';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { workQueuedConfirmation } from '@/services/comparisons/queue-confirmation';
import { workQueuedRun } from '@/services/runs/work-queued-run';
import { recordHeartbeat } from '@/services/system/health';
import { tendRuns } from './tend-runs';

export const HANDLERS: JobHandlers = {
  heartbeat: recordHeartbeat,
  run: ({ run_id }, { signal }) => workQueuedRun(LOCAL_ACTOR, run_id, signal),
  confirm: (pair, { signal }) => workQueuedConfirmation(LOCAL_ACTOR, pair, signal),
  'tend-runs': tendRuns,
};
