import type { JobHandlers } from '@/adapters/queue/jobs';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { deliverAlerts } from '@/services/alerts/deliver-alerts';
import { raiseAlerts } from '@/services/alerts/raise-alerts';
import { raiseBloatAlerts } from '@/services/alerts/raise-bloat-alerts';
import { workQueuedConfirmation } from '@/services/comparisons/queue-confirmation';
import { expireAllContent } from '@/services/erasure/expire-content';
import { workQueuedLoop } from '@/services/loops/queue-loop';
import { workQueuedProposal } from '@/services/proposals/queue-proposal';
import { workQueuedCheck } from '@/services/routing/queue-check';
import { recordHeartbeat } from '@/services/system/health';
import { tendRuns } from './tend-runs';

/** `run` only wakes the worker's own taker of runs. */
export const HANDLERS: Omit<JobHandlers, 'run'> = {
  heartbeat: recordHeartbeat,
  confirm: (pair, { signal }) => workQueuedConfirmation(LOCAL_ACTOR, pair, signal),
  propose: ({ proposal_id }, { signal }) => workQueuedProposal(LOCAL_ACTOR, proposal_id, signal),
  loop: ({ loop_id }, { signal }) => workQueuedLoop(LOCAL_ACTOR, loop_id, signal),
  jeopardy: (check, { signal }) => workQueuedCheck(LOCAL_ACTOR, check, signal),
  alerts: (_, { signal }) => raiseAlerts(LOCAL_ACTOR).finally(() => deliverAlerts(LOCAL_ACTOR, signal)),
  'bloat-alerts': () => raiseBloatAlerts(LOCAL_ACTOR),
  retention: (_, { signal }) => expireAllContent(LOCAL_ACTOR, signal),
  'tend-runs': tendRuns,
};
