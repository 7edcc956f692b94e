import { LOCAL_ACTOR } from '@/core/access/actor';
import { isDatabaseDown } from '@/core/database-errors';
import { deliverAlerts } from '@/services/alerts/deliver-alerts';
import { raiseAlerts } from '@/services/alerts/raise-alerts';
import { raiseBloatAlerts } from '@/services/alerts/raise-bloat-alerts';
import { queuedConfirmations, workQueuedConfirmation } from '@/services/comparisons/queue-confirmation';
import { expireAllContent } from '@/services/erasure/expire-content';
import { queuedLoops, workQueuedLoop } from '@/services/loops/queue-loop';
import { queuedProposals, workQueuedProposal } from '@/services/proposals/queue-proposal';
import { queuedChecks, workQueuedCheck } from '@/services/routing/queue-check';
import type { OpenRuns } from '@/services/running/jobs/open-runs';
import { workRunJob } from '@/services/running/jobs/run-job';
import { workTrialsJob } from '@/services/running/jobs/trials-job';
import { readyRuns } from '@/services/runs/ready-runs';
import { fireSchedules, syncFileSchedules } from '@/services/schedules/fire-schedules';
import { recordHeartbeat } from '@/services/system/health';
import type { JobHandler, JobName, JobPayloads } from '@/services/tasks/queue/jobs';
import { confirmationNeeds, loopNeeds, proposalNeeds } from './needs';

interface Handler<Payload> {
  work: JobHandler<Payload>;
  /** What Postgres says is left to do, from which the sweep replaces jobs that were lost. */
  unfinished?(): Promise<Payload[]>;
}

export type Handlers = { [Name in JobName]: Handler<JobPayloads[Name]> };

/** Walking the workspace is the dear part, and cron counts in minutes. */
const SYNC_EVERY_MS = 60_000;

let syncedAt = 0;

async function startScheduledRuns(): Promise<void> {
  await fireSchedules(LOCAL_ACTOR);
  if (Date.now() - syncedAt < SYNC_EVERY_MS) return;
  syncedAt = Date.now();
  await syncFileSchedules(LOCAL_ACTOR);
}

/** A worker on which `check` throws leaves the job to the others. The last takes it all the same, to fail with the reason. */
function needing<Payload>(check: (job: Payload) => Promise<void>, work: JobHandler<Payload>): JobHandler<Payload> {
  return async (job, context) => {
    try {
      await check(job);
    } catch (error) {
      if (isDatabaseDown(error)) throw error;
      if (await context.decline(error)) return;
    }
    await work(job, context);
  };
}

export function createHandlers(openRuns: OpenRuns): Handlers {
  const actor = LOCAL_ACTOR;
  return {
    heartbeat: { work: recordHeartbeat },
    run: { work: (job, context) => workRunJob(actor, job, context), unfinished: readyRuns },
    trials: { work: (job, context) => openRuns.use(job, (run) => workTrialsJob(job, context, run)) },
    confirm: {
      work: needing(confirmationNeeds, (pair, { signal }) => workQueuedConfirmation(actor, pair, signal)),
      unfinished: queuedConfirmations,
    },
    propose: {
      work: needing(proposalNeeds, ({ proposal_id }, { signal }) => workQueuedProposal(actor, proposal_id, signal)),
      unfinished: queuedProposals,
    },
    loop: {
      work: needing(loopNeeds, ({ loop_id }, { signal }) => workQueuedLoop(actor, loop_id, signal)),
      unfinished: queuedLoops,
    },
    jeopardy: { work: (check, { signal }) => workQueuedCheck(actor, check, signal), unfinished: queuedChecks },
    schedules: { work: startScheduledRuns },
    alerts: { work: (_, { signal }) => raiseAlerts(actor).finally(() => deliverAlerts(actor, signal)) },
    'bloat-alerts': { work: () => raiseBloatAlerts(actor) },
    retention: { work: (_, { signal }) => expireAllContent(actor, signal) },
  };
}
