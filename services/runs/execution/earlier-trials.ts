import pLimit from 'p-limit';
import { overheadLabels, type RunLabels } from '@/core/benchmark/trial-record';
import type { CaptureRecord } from '@/core/capture/record';
import { storableText } from '@/core/text';
import { loadTrialRecords } from '@/services/runs/load-trial-records';
import { loadTrials } from '@/services/runs/load-trials';
import type { TrialStore } from './trial-store';

/** What other shifts, and earlier attempts at the run, have stored. */
export interface EarlierTrials {
  isScored(prompt: string, trial: number): boolean;
  /** Catches up on one prompt, whose trials were with a shift that has gone. */
  lookAgain(prompt: string): Promise<void>;
  /** A trial that replaces an errored attempt would take that one's cost out of the books, so it is kept as overhead. */
  keepSpend(prompt: string, trial: number): void;
}

const keyOf = (prompt: string, trial: number): string => `${trial} ${storableText(prompt)}`;

export async function loadEarlierTrials(run: RunLabels, store: TrialStore): Promise<EarlierTrials> {
  const scored = new Set<string>();
  const attempts = new Map<string, CaptureRecord | undefined>();
  const inTurn = pLimit(1);

  async function look(prompt?: string): Promise<void> {
    await store.recover();
    const stored = await loadTrials(run.id, prompt && storableText(prompt));
    for (const { prompt_id, trial, errored } of stored) if (!errored) scored.add(keyOf(prompt_id, trial));
    const paid = stored.filter((trial) => trial.errored && trial.total_tokens !== null);
    if (paid.length === 0) return;
    const records = await loadTrialRecords(paid);
    for (const { prompt_id, trial, capture_id } of paid) attempts.set(keyOf(prompt_id, trial), records.get(capture_id));
  }

  await look();
  return {
    isScored: (prompt, trial) => scored.size > 0 && scored.has(keyOf(prompt, trial)),
    lookAgain: (prompt) => inTurn(look, prompt),
    keepSpend(prompt, trial) {
      const attempt = attempts.get(keyOf(prompt, trial));
      if (!attempt) return;
      const { calls, tool_calls, timestamp, revision } = attempt;
      void store.write({
        ...overheadLabels(run, `errored/${prompt}/${trial}/${revision}`),
        calls,
        tool_calls,
        timestamp,
      });
    },
  };
}
