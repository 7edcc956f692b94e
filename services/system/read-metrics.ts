import { exposeMetrics, measure } from '@/adapters/metrics/measure';
import type { Actor } from '@/core/access/actor';
import { withinTime } from '@/core/within-time';
import { authorizeAdmin } from '@/services/authorize';
import { getRunBacklog } from '@/services/runs/run-backlog';
import { countJobs } from '@/services/tasks/queue/count-jobs';
import { JOBS } from '@/services/tasks/queue/jobs';
import { getHealth, heartbeatAge } from './health';

/** Under Prometheus's ten seconds, so that the process's own metrics arrive while the database is silent. */
const WAIT_MS = 6000;

function orUnknown<Value>(work: Promise<Value>): Promise<Value | null> {
  return withinTime(work, WAIT_MS, 'The database').catch(() => null);
}

/** This process's metrics, and those of the whole installation. What cannot be read just now is left out. */
export async function readMetrics(actor: Actor): Promise<string> {
  authorizeAdmin(actor, 'read the metrics');
  const [health, age, jobs, backlog] = await Promise.all([
    orUnknown(getHealth()),
    orUnknown(heartbeatAge()),
    orUnknown(countJobs()),
    orUnknown(getRunBacklog()),
  ]);
  measure('healthy', { part: 'database' }, Number(health !== null));
  for (const part of ['worker', 'queue', 'spool'] as const)
    measure('healthy', { part }, health && Number(health[part] === 'ok'));
  measure('calls_not_captured', {}, health?.not_captured ?? null);
  measure('worker_heartbeat_age_seconds', {}, age);
  measure('workers', {}, backlog?.workers ?? null);
  measure('trials_waiting', {}, backlog?.trials_waiting ?? null);
  for (const queue of Object.keys(JOBS)) {
    const counts = jobs?.find((found) => found.queue === queue);
    for (const state of ['waiting', 'active', 'failed'] as const)
      measure('queue_jobs', { queue, state }, counts?.[state] ?? null);
  }
  return exposeMetrics();
}
