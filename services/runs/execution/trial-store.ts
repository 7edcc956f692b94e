import { heldTrials } from '@/adapters/files/held-trials';
import type { Actor } from '@/core/access/actor';
import { CaptureBatcher } from '@/core/captures/capture-batcher';
import type { CaptureRecord } from '@/core/records/record';
import { RunStop } from '@/core/runs/run-stop';
import { maskedJson } from '@/services/captures/masked-json';
import { storeBatch } from '@/services/captures/store-captures';
import { retryForAMinute } from '@/services/tasks/heartbeat';
import { usageOnlyTeams } from '@/services/teams/usage-only';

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

export async function createTrialStore(
  actor: Actor,
  runId: string,
  onLoss: (reason: RunStop) => void,
): Promise<TrialStore> {
  const usageOnly = await retryForAMinute(() => usageOnlyTeams(actor));
  const batcher = new CaptureBatcher((records) => retryForAMinute(() => storeBatch(actor, records)));
  const held = heldTrials(runId);
  const pending = new Set<Promise<boolean>>();

  async function store(record: CaptureRecord, letGo?: () => void, waitMs?: number): Promise<boolean> {
    try {
      const rejection = await batcher.write(record, waitMs);
      letGo?.();
      if (rejection === undefined) return true;
      onLoss(new RunStop('error', `A trial could not be stored: ${rejection}`));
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

  return {
    write: (record) => track(store(record)),
    writeLater(record) {
      const letGo = held.hold(() => maskedJson(record, record.team ?? actor.team, usageOnly));
      return letGo && track(store(record, letGo, GATHER_MS));
    },
    async recover() {
      await Promise.all(held.left().map(({ record, letGo }) => store(record, letGo)));
    },
    backlog: () => pending.size,
    async flush() {
      await Promise.all([batcher.flush(), ...pending]);
      held.tidy();
    },
  };
}
