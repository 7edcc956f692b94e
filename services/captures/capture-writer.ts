import type { Actor } from '@/core/access/actor';
import type { CaptureRecord } from '@/core/capture/record';
import { type CaptureLabels, type StoreOutcome, storeCaptures } from './store-captures';

export interface CaptureWriter {
  /** Resolves once the record is committed. */
  write(record: CaptureRecord): Promise<StoreOutcome>;
}

interface Waiting {
  record: CaptureRecord;
  resolve(outcome: StoreOutcome): void;
  reject(error: unknown): void;
}

const LARGEST_BATCH = 500;

/** Stores records that come one at a time. Those that arrive while a batch commits make up the next. */
export function createCaptureWriter(actor: Actor, labels?: CaptureLabels): CaptureWriter {
  const waiting: Waiting[] = [];
  let draining = false;

  async function drain(): Promise<void> {
    draining = true;
    while (waiting.length > 0) {
      const batch = waiting.splice(0, LARGEST_BATCH);
      try {
        const outcomes = await storeCaptures(
          actor,
          batch.map(({ record }) => record),
          labels,
        );
        for (const [index, outcome] of outcomes.entries()) batch[index]?.resolve(outcome);
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    draining = false;
  }

  return {
    write: (record) =>
      new Promise((resolve, reject) => {
        waiting.push({ record, resolve, reject });
        if (!draining) void drain();
      }),
  };
}
