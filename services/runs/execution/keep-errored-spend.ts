import { overheadLabels, type RunLabels } from '@/core/benchmark/trial-record';
import type { TrialResult } from '@/core/benchmark/trial-result';
import { loadTrialRecords } from '@/services/runs/load-trial-records';
import type { TrialStore } from './trial-store';

/**
 * The store for a resumed run. A trial that replaces an errored attempt would take what that attempt cost
 * out of the books, so those calls are kept as overhead.
 */
export async function keepErroredSpend(run: RunLabels, earlier: TrialResult[], store: TrialStore): Promise<TrialStore> {
  const paid = earlier.filter((trial) => trial.errored && trial.total_tokens !== null);
  if (paid.length === 0) return store;
  const attempts = new Map([...(await loadTrialRecords(paid)).values()].map((record) => [record.id, record]));
  return {
    ...store,
    write(record, when) {
      const attempt = attempts.get(record.id);
      if (attempt) {
        const { calls, tool_calls, timestamp, revision } = attempt;
        const labels = overheadLabels(run, `errored/${attempt.prompt}/${attempt.trial}/${revision}`);
        void store.write({ ...labels, calls, tool_calls, timestamp });
      }
      return store.write(record, when);
    },
  };
}
