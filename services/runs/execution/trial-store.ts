import { setTimeout as sleep } from 'node:timers/promises';
import type { Actor } from '@/core/access/actor';
import type { CaptureRecord } from '@/core/capture/record';
import { messageOf } from '@/core/errors';
import { backoffMs } from '@/core/models/retry-delay';
import { createCaptureWriter } from '@/services/captures/capture-writer';

/** About a minute in all. These results are paid for, so they outwait a restart of the database. */
const ATTEMPTS = 9;

/** How long a record that nobody waits for is held back, so that many share one transaction. */
const GATHER_MS = 150;

export interface TrialStore {
  /** Never rejects: what could not be stored is told to `onLoss`. */
  write(record: CaptureRecord, when?: 'now' | 'soon'): Promise<void>;
  backlog(): number;
  flush(): Promise<void>;
}

export function createTrialStore(actor: Actor, onLoss: (message: string) => void): TrialStore {
  const writer = createCaptureWriter(actor);
  const pending = new Set<Promise<void>>();
  const flushing = new AbortController();
  let gathering: Promise<void> | null = null;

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

  function gathered(): Promise<void> {
    gathering ??= sleep(GATHER_MS, undefined, { signal: flushing.signal })
      .catch(() => {})
      .finally(() => {
        gathering = null;
      });
    return gathering;
  }

  return {
    write(record, when = 'now') {
      const stored = when === 'now' ? store(record, 1) : gathered().then(() => store(record, 1));
      const written: Promise<void> = stored.finally(() => pending.delete(written));
      pending.add(written);
      return written;
    },
    backlog: () => pending.size,
    async flush() {
      flushing.abort();
      await Promise.all(pending);
    },
  };
}
