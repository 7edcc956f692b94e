import type { JobHandlers } from '@/adapters/queue/jobs';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { deliverAlerts } from '@/services/alerts/deliver-alerts';
import { raiseAlerts } from '@/services/alerts/raise-alerts';
import { raiseBloatAlerts } from '@/services/alerts/raise-bloat-alerts';
import { workQueuedConfirmation } from '@/services/comparisons/queue-confirmation';
import { workQueuedLoop } from '@/services/loops/queue-loop';
import { workQueuedProposal } from '@/services/proposals/queue-proposal';
import { workQueuedCheck } from '@/services/routing/queue-check';
import { workQueuedRun } from '@/services/runs/work-queued-run';
import { recordHeartbeat } from '@/services/system/health';
import { tendRuns } from './tend-runs';

export const HANDLERS: JobHandlers = {
  heartbeat: recordHeartbeat,
  run: ({ run_id }, { signal }) => workQueuedRun(LOCAL_ACTOR, run_id, signal),
  confirm: (pair, { signal }) => workQueuedConfirmation(LOCAL_ACTOR, pair, signal),
  propose: ({ proposal_id }, { signal }) => workQueuedProposal(LOCAL_ACTOR, proposal_id, signal),
  loop: ({ loop_id }, { signal }) => workQueuedLoop(LOCAL_ACTOR, loop_id, signal),
  jeopardy: (check, { signal }) => workQueuedCheck(LOCAL_ACTOR, check, signal),
  alerts: (_, { signal }) => raiseAlerts(LOCAL_ACTOR).finally(() => deliverAlerts(LOCAL_ACTOR, signal)),
  'bloat-alerts': () => raiseBloatAlerts(LOCAL_ACTOR),
  'tend-runs': tendRuns,
};
