import pLimit from 'p-limit';
import { awaitsVerdict } from '@/core/benchmark/rescore-trial';
import { overheadLabels, type RunLabels } from '@/core/benchmark/trial-record';
import type { TrialResult } from '@/core/benchmark/trial-result';
import type { CaptureRecord } from '@/core/capture/record';
import { storableText } from '@/core/text';
import { loadTrialRecords } from '@/services/runs/load-trial-records';
import { loadTrials } from '@/services/runs/load-trials';
import type { TrialStore } from './trial-store';

export interface Attempt {
  record: CaptureRecord;
  result: TrialResult;
}

/** What other shifts, and earlier attempts at the run, have stored. */
export interface EarlierTrials {
  isScored(prompt: string, trial: number): boolean;
  /** Catches up on one prompt, whose trials were with a shift that has gone. */
  lookAgain(prompt: string): Promise<void>;
  /** An errored attempt that lacks only the judge's word. */
  unjudged(prompt: string, trial: number): Attempt | undefined;
  /** A trial that replaces an errored attempt would take that one's cost out of the books, so it is kept as overhead. */
  keepSpend(prompt: string, trial: number): void;
}

const keyOf = (prompt: string, trial: number): string => `${trial} ${storableText(prompt)}`;

export async function loadEarlierTrials(run: RunLabels, store: TrialStore): Promise<EarlierTrials> {
  const scored = new Set<string>();
  const attempts = new Map<string, Attempt>();
  const inTurn = pLimit(1);

  async function look(prompt?: string): Promise<void> {
    await store.recover();
    const stored = await loadTrials(run.id, prompt && storableText(prompt));
    for (const { prompt_id, trial, errored } of stored) if (!errored) scored.add(keyOf(prompt_id, trial));
    const begun = stored.filter((trial) => trial.errored && (trial.total_tokens !== null || awaitsVerdict(trial)));
    if (begun.length === 0) return;
    const records = await loadTrialRecords(begun);
    for (const result of begun) {
      const record = records.get(result.capture_id);
      if (record) attempts.set(keyOf(result.prompt_id, result.trial), { record, result });
    }
  }

  await look();
  return {
    isScored: (prompt, trial) => scored.size > 0 && scored.has(keyOf(prompt, trial)),
    lookAgain: (prompt) => inTurn(look, prompt),
    unjudged(prompt, trial) {
      const attempt = attempts.get(keyOf(prompt, trial));
      return attempt && awaitsVerdict(attempt.record) ? attempt : undefined;
    },
    keepSpend(prompt, trial) {
      const attempt = attempts.get(keyOf(prompt, trial));
      if (!attempt) return;
      const { calls, tool_calls, timestamp, revision } = attempt.record;
      void store.write({
        ...overheadLabels(run, `errored/${prompt}/${trial}/${revision}`),
        calls,
        tool_calls,
        timestamp,
      });
    },
  };
}
