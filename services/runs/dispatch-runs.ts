import { enqueue } from '@/adapters/queue/enqueue';
import { pg } from '@/db/client';

/** A job can be lost with the queue's server, so a run that is still waiting is offered again this often. */
const AGAIN_SECONDS = 30;

/** Hands the workers every run that waits for them, once the run that it is to be compared with has ended. */
export async function dispatchRuns(): Promise<void> {
  const due = await pg()<{ id: string }[]>`
    update runs set heartbeat_at = now(), executor = null
    where status = 'queued' and for_workers
      and (heartbeat_at is null or heartbeat_at < now() - make_interval(secs => ${AGAIN_SECONDS}))
      and not exists (select from runs as other where other.id = runs.baseline_id and other.status in ('queued', 'running'))
    returning id`;
  for (const { id } of due) await enqueue('run', { run_id: id });
}
