import { LOCAL_ACTOR } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { isDatabaseDown } from '@/core/database-errors';
import { isSkillgaugeError } from '@/core/errors';
import { deliverAlerts } from '@/services/alerts/deliver-alerts';
import { raiseAlerts } from '@/services/alerts/raise-alerts';
import { raiseBloatAlerts } from '@/services/alerts/raise-bloat-alerts';
import { checkStoppingBudgets } from '@/services/budgets/stopping-budgets';
import { refreshInBackground } from '@/services/captures/analysis/refresh-sessions';
import { queuedConfirmations, workQueuedConfirmation } from '@/services/comparisons/queue-confirmation';
import { makeDueAudits, planAudits } from '@/services/context/update-audits';
import { checkQueuedDraft, getDraft, queuedDrafts } from '@/services/drafts/get-draft';
import { workQueuedDraft } from '@/services/drafts/work-draft';
import { expireAllContent } from '@/services/erasure/expire-content';
import { getBenchmark } from '@/services/history/list-benchmarks';
import { requireLoopRow } from '@/services/loops/loop-rows';
import { queuedLoops, workQueuedLoop } from '@/services/loops/queue-loop';
import { requireProposalRow } from '@/services/proposals/proposal-rows';
import { queuedProposals, workQueuedProposal } from '@/services/proposals/queue-proposal';
import { proposerOf } from '@/services/proposals/steps/ask-proposer';
import { getReview, queuedReviews } from '@/services/review/get-review';
import { fireReviewSchedules } from '@/services/review/schedule-reviews';
import { openReviewModel, workQueuedReview } from '@/services/review/work-review';
import { queuedChecks, workQueuedCheck } from '@/services/routing/queue-check';
import type { OpenRuns } from '@/services/running/jobs/open-runs';
import { workRunJob, workTrialsJob } from '@/services/running/jobs/run-flow';
import { checkEnvironment } from '@/services/runs/execution/environment';
import { openModel } from '@/services/runs/open-model';
import { readyRuns } from '@/services/runs/ready-runs';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { withSite } from '@/services/runs/run-site';
import { fireSchedules, syncFileSchedules } from '@/services/schedules/fire-schedules';
import { recordHeartbeat } from '@/services/system/health';
import { withPauses } from '@/services/tasks/pausable';
import type { JobHandler, JobName, JobPayloads } from '@/services/tasks/queue/jobs';

interface Handler<Payload> {
  work: JobHandler<Payload>;
  /** What Postgres says is left to do, from which the sweep replaces jobs that were lost. */
  unfinished?(): Promise<Payload[]>;
}

export type Handlers = { [Name in JobName]: Handler<JobPayloads[Name]> };

/** Reading the workspace's files is slow, and no schedule is finer than a minute. */
const SYNC_EVERY_MS = 60_000;

let syncedAt = 0;

async function startScheduledWork(): Promise<void> {
  await checkStoppingBudgets();
  await fireSchedules(LOCAL_ACTOR);
  await fireReviewSchedules();
  if (Date.now() - syncedAt < SYNC_EVERY_MS) return;
  syncedAt = Date.now();
  await syncFileSchedules(LOCAL_ACTOR);
}

/** An audit that a page has asked for starts within seconds. The others can wait. */
const PLAN_AUDITS_EVERY_MS = 60_000;

let plannedAt = 0;

async function updateAudits(signal: AbortSignal): Promise<void> {
  if (Date.now() - plannedAt >= PLAN_AUDITS_EVERY_MS) {
    plannedAt = Date.now();
    await planAudits(LOCAL_ACTOR);
  }
  await makeDueAudits(signal);
}

// Each `…Needs` function throws if this process lacks a key, a variable, a sandbox or a client for a job.

async function runNeeds(id: string): Promise<Benchmark> {
  const spec = await loadSpec(await requireRunRow(LOCAL_ACTOR, id));
  await withSite(spec, checkEnvironment);
  return spec.benchmark;
}

async function confirmationNeeds({ baseline_id, candidate_id }: JobPayloads['confirm']): Promise<void> {
  await Promise.all([runNeeds(baseline_id), runNeeds(candidate_id)]);
}

async function proposalNeeds({ proposal_id }: JobPayloads['propose']): Promise<void> {
  const { run_id, proposer_model, candidate_version_id } = await requireProposalRow(LOCAL_ACTOR, proposal_id);
  const benchmark = await runNeeds(run_id);
  if (!candidate_version_id) openModel(proposer_model, benchmark);
}

async function loopNeeds({ loop_id }: JobPayloads['loop']): Promise<void> {
  const benchmark = await runNeeds((await requireLoopRow(LOCAL_ACTOR, loop_id)).run_id);
  openModel(proposerOf(benchmark), benchmark);
}

async function reviewNeeds({ review_id }: JobPayloads['review']): Promise<void> {
  openReviewModel((await getReview(LOCAL_ACTOR, review_id)).model);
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

async function stoppedTeams(): Promise<string[]> {
  return (await checkStoppingBudgets()).flatMap(({ team, stopped_until }) => (stopped_until ? team : []));
}

/** In an outage the work goes on, as it would without a budget. */
async function isStopped(team: string): Promise<boolean> {
  return (await stoppedTeams().catch((): string[] => [])).includes(team);
}

/**
 * For work that calls models. While its team is past a stopping budget it has no job, and so takes no other team's turn.
 * The sweep adds one again afterwards.
 */
function underBudget<Payload>(
  ownerOf: (job: Payload, stopped: string[]) => Promise<{ team?: string }>,
  { work, unfinished }: Required<Handler<Payload>>,
): Handler<Payload> {
  async function mustWait(job: Payload): Promise<boolean> {
    const stopped = await stoppedTeams();
    if (stopped.length === 0) return false;
    try {
      return stopped.includes((await ownerOf(job, stopped)).team ?? '');
    } catch (error) {
      if (isSkillgaugeError(error) && error.code === 'not_found') return false;
      throw error;
    }
  }
  return {
    async work(job, context) {
      if (await mustWait(job)) return;
      await withPauses(isStopped, context.signal, (signal) => work(job, { ...context, signal }));
    },
    async unfinished() {
      const ready: Payload[] = [];
      for (const job of await unfinished()) if (!(await mustWait(job))) ready.push(job);
      return ready;
    },
  };
}

/** A review of several teams first reads the turns of those that are not stopped. Its message says when it has. */
async function reviewOwner({ review_id }: JobPayloads['review'], stopped: string[]): Promise<{ team?: string }> {
  const { teams, message } = await getReview(LOCAL_ACTOR, review_id);
  const waitsFor = teams.filter((team) => stopped.includes(team));
  return message !== null || waitsFor.length === teams.length ? { team: waitsFor[0] } : {};
}

export function createHandlers(openRuns: OpenRuns): Handlers {
  const actor = LOCAL_ACTOR;
  return {
    heartbeat: { work: recordHeartbeat },
    run: underBudget(({ run_id }) => requireRunRow(actor, run_id), {
      work: (job, context) => workRunJob(actor, job, context),
      unfinished: readyRuns,
    }),
    trials: { work: (job, context) => openRuns.use(job, (run) => workTrialsJob(job, context, run)) },
    confirm: underBudget(({ candidate_id }) => requireRunRow(actor, candidate_id), {
      work: needing(confirmationNeeds, (pair, { signal }) => workQueuedConfirmation(actor, pair, signal)),
      unfinished: queuedConfirmations,
    }),
    propose: underBudget(({ proposal_id }) => requireProposalRow(actor, proposal_id), {
      work: needing(proposalNeeds, ({ proposal_id }, { signal }) => workQueuedProposal(actor, proposal_id, signal)),
      unfinished: queuedProposals,
    }),
    loop: underBudget(({ loop_id }) => requireLoopRow(actor, loop_id), {
      work: needing(loopNeeds, ({ loop_id }, { signal }) => workQueuedLoop(actor, loop_id, signal)),
      unfinished: queuedLoops,
    }),
    jeopardy: underBudget<JobPayloads['jeopardy']>(
      async ({ benchmark_id, confirm }) => (confirm ? getBenchmark(actor, benchmark_id) : {}),
      {
        work: (check, { signal }) => workQueuedCheck(actor, check, signal),
        unfinished: queuedChecks,
      },
    ),
    draft: underBudget(({ draft_id }) => getDraft(actor, draft_id), {
      work: needing(
        ({ draft_id }) => checkQueuedDraft(actor, draft_id),
        ({ draft_id }, { signal }) => workQueuedDraft(actor, draft_id, signal),
      ),
      unfinished: queuedDrafts,
    }),
    review: underBudget(reviewOwner, {
      work: needing(reviewNeeds, ({ review_id }, { signal }) => workQueuedReview(actor, review_id, signal)),
      unfinished: queuedReviews,
    }),
    sessions: { work: (_, { signal }) => refreshInBackground(actor, signal) },
    audits: { work: (_, { signal }) => updateAudits(signal) },
    schedules: { work: startScheduledWork },
    alerts: { work: (_, { signal }) => raiseAlerts(actor).finally(() => deliverAlerts(actor, signal)) },
    'bloat-alerts': { work: () => raiseBloatAlerts(actor) },
    retention: { work: (_, { signal }) => expireAllContent(actor, signal) },
  };
}
