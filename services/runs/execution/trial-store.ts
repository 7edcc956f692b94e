import { setTimeout as sleep } from 'node:timers/promises';
import type { Actor } from '@/core/access/actor';
import type { CaptureRecord } from '@/core/capture/record';
import { messageOf } from '@/core/errors';
import { backoffMs } from '@/core/models/retry-delay';
import { createCaptureWriter } from '@/services/captures/capture-writer';

/** About a minute in all. These results are paid for, so they outwait a restart of the database. */
const ATTEMPTS = 9;

export interface TrialStore {
  /** Never rejects: what could not be stored is told to `onLoss`. */
  write(record: CaptureRecord): Promise<void>;
  backlog(): number;
  flush(): Promise<void>;
}

export function createTrialStore(actor: Actor, onLoss: (message: string) => void): TrialStore {
  const writer = createCaptureWriter(actor);
  const pending = new Set<Promise<void>>();

  async function store(record: CaptureRecord, attempt: number): Promise<void> {
    try {
      const outcome = await writer.write(record);
      if (outcome.status === 'rejected') onLoss(`A trial could not be stored: ${outcome.reason}`);
    } catch (error) {
      if (attempt === ATTEMPTS) return onLoss(`Trials could not be stored: ${messageOf(error)}`);
      await sleep(backoffMs(attempt - 1, Math.random()));
      return store(record, attempt + 1);
    }
  }

  return {
    write(record) {
      const written: Promise<void> = store(record, 1).finally(() => pending.delete(written));
      pending.add(written);
      return written;
    },
    backlog: () => pending.size,
    async flush() {
      await Promise.all(pending);
    },
  };
}
