import type { Actor } from '@/core/access/actor';
import type { Health } from '@/core/system/health';
import { authorizeAdmin } from '@/services/authorize';
import { getRunBacklog, type RunBacklog } from '@/services/runs/run-backlog';
import { countJobs, type JobCounts } from '@/services/tasks/queue/count-jobs';
import { getHealth } from './health';
import { spoolHealth, type TroubledGateway } from './spool-health';

export interface SystemState {
  health: Health;
  backlog: RunBacklog;
  gateways: TroubledGateway[];
  /** Null while the queue does not answer. */
  jobs: JobCounts[] | null;
}

export async function getSystem(actor: Actor): Promise<SystemState> {
  authorizeAdmin(actor, "see the system's state");
  const [health, backlog, { gateways }, jobs] = await Promise.all([
    getHealth(),
    getRunBacklog(),
    spoolHealth(),
    countJobs().catch(() => null),
  ]);
  return { health, backlog, gateways, jobs };
}
