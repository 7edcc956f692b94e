import { setTimeout as sleep } from 'node:timers/promises';
import { heldTrials } from '@/adapters/files/held-trials';
import type { Actor } from '@/core/access/actor';
import { RunStop } from '@/core/benchmark/run-stop';
import type { CaptureRecord } from '@/core/capture/record';
import { createCaptureWriter } from '@/services/captures/capture-writer';
import { retryForAMinute } from '@/services/tasks/heartbeat';

/** How long a record that nobody waits for is held back, so that many share one transaction. */
const GATHER_MS = 150;

export interface TrialStore {
  /** Never rejects: what could not be stored is told to `onLoss`, and gives false. */
  write(record: CaptureRecord): Promise<boolean>;
  /** Holds the record on disk and stores it with the next batch. Null if the disk would not take it. */
  writeLater(record: CaptureRecord): Promise<boolean> | null;
  /** Stores what a process that was killed has left on this disk. */
  recover(): Promise<void>;
  backlog(): number;
  flush(): Promise<void>;
}

export function createTrialStore(actor: Actor, runId: string, onLoss: (reason: RunStop) => void): TrialStore {
  const writer = createCaptureWriter(actor);
  const held = heldTrials(runId);
  const pending = new Set<Promise<boolean>>();
  let flushing = new AbortController();
  let gathering: Promise<void> | null = null;

  async function store(record: CaptureRecord, letGo?: () => void): Promise<boolean> {
    try {
      const outcome = await retryForAMinute(() => writer.write(record));
      letGo?.();
      if (outcome.status !== 'rejected') return true;
      onLoss(new RunStop('error', `A trial could not be stored: ${outcome.reason}`));
    } catch (error) {
      onLoss(RunStop.from(error, 'Trials could not be stored: '));
    }
    return false;
  }

  function track(stored: Promise<boolean>): Promise<boolean> {
    const written: Promise<boolean> = stored.finally(() => pending.delete(written));
    pending.add(written);
    return written;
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
    write: (record) => track(store(record)),
    writeLater(record) {
      const letGo = held.hold(record);
      return letGo && track(gathered().then(() => store(record, letGo)));
    },
    async recover() {
      await Promise.all(held.left().map(({ record, letGo }) => store(record, letGo)));
    },
    backlog: () => pending.size,
    async flush() {
      flushing.abort();
      flushing = new AbortController();
      await Promise.all(pending);
      held.tidy();
    },
  };
}
