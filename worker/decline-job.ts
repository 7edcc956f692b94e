import { log } from '@/adapters/log';
import type { ConsumeOptions } from '@/adapters/queue/consume';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { messageOf } from '@/core/errors';
import { NEEDS } from '@/services/workers/check-needs';
import { liveWorkers } from '@/services/workers/live-workers';

/** A worker leaves to the others a job that it cannot serve. The last of them takes it all the same, to fail with the reason. */
export function declineFor(worker: string): ConsumeOptions['decline'] {
  return async (name, payload, declined) => {
    try {
      await NEEDS[name]?.(LOCAL_ACTOR, payload);
      return null;
    } catch (error) {
      if ((await liveWorkers()).every((id) => id === worker || declined.includes(id))) return null;
      if (declined.includes(worker)) return declined;
      log.warn(`This worker cannot serve a job: ${messageOf(error)}`, { job: name });
      return [...declined, worker];
    }
  };
}
