import type { Benchmark } from '@/core/benchmarks/benchmark';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import type { CaptureRecord } from '@/core/records/record';
import { awaitsVerdict } from '@/core/runs/rescore-trial';
import type { TrialResult } from '@/core/runs/trial-result';
import { storableText } from '@/core/text';
import { pg } from '@/db/client';
import { loadTrialRecords } from '@/services/runs/load-trial-records';
import { loadTrials } from '@/services/runs/load-trials';

export interface PlannedTrial {
  /** In the run's plan, which is every trial of the first prompt, then of the second, and so on. */
  index: number;
  prompt: BenchmarkPrompt;
  trial: number;
  /** The revision of its capture, if an earlier attempt errored. */
  errored?: number;
}

export interface Attempt {
  record: CaptureRecord;
  result: TrialResult;
}

const keyOf = (prompt: string, trial: number): string => `${trial} ${storableText(prompt)}`;

/** Those of a batch, or by default of the whole plan, that have no score yet. */
export async function unscoredTrials(runId: string, benchmark: Benchmark, batch?: number[]): Promise<PlannedTrial[]> {
  const { prompts, trials } = benchmark;
  const planned = (batch ?? Array.from({ length: prompts.length * trials }, (_, index) => index)).map((index) => ({
    index,
    prompt: prompts[Math.floor(index / trials)] as BenchmarkPrompt,
    trial: (index % trials) + 1,
  }));
  const ids = batch && planned.map(({ prompt }) => storableText(prompt.id));
  const rows = await pg()<{ prompt_id: string; trial: number; errored: number | null }[]>`
    select prompt_id, trial,
      case when errored then (select coalesce(revision, 0) from captures where id = capture_id) end as errored
    from trials where run_id = ${runId} ${ids ? pg()`and prompt_id = any(${ids}::text[])` : pg()``}`;
  const stored = new Map(rows.map(({ prompt_id, trial, errored }) => [keyOf(prompt_id, trial), errored]));
  return planned.flatMap((each) => {
    const errored = stored.get(keyOf(each.prompt.id, each.trial));
    return errored === null ? [] : { ...each, errored };
  });
}

/** The earlier attempt at a trial, if it errored after it had paid for something. */
export async function paidAttempt(runId: string, planned: PlannedTrial): Promise<Attempt | null> {
  if (planned.errored === undefined) return null;
  const stored = await loadTrials(runId, storableText(planned.prompt.id));
  const result = stored.find(({ trial, errored }) => errored && trial === planned.trial);
  if (!result || (result.total_tokens === null && !awaitsVerdict(result))) return null;
  const record = (await loadTrialRecords([result])).get(result.capture_id);
  return record ? { record, result } : null;
}
