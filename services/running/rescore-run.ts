import { resolve } from 'node:path';
import { eq } from 'drizzle-orm';
import pLimit from 'p-limit';
import { workspaceRoot } from '@/adapters/env';
import { readBenchmarkFile } from '@/adapters/files/benchmark-file';
import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { SkillgaugeError } from '@/core/errors';
import { needsJudge, rescoreTrial, withAssertionsOf } from '@/core/runs/rescore-trial';
import { isActive, type Run } from '@/core/runs/run';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { storedPathOf } from '@/services/benchmarks/ensure-benchmark';
import { compareFinishedRun } from '@/services/comparisons/compare-finished-run';
import { openJudge, redactorFor } from '@/services/runs/execution/environment';
import { createJudge } from '@/services/runs/execution/judge';
import { shortfallOf } from '@/services/runs/execution/run-state';
import { addToRun } from '@/services/runs/execution/run-watch';
import { createTrialStore } from '@/services/runs/execution/trial-store';
import { getRun, getRunWithTrials } from '@/services/runs/get-run';
import { loadTrialRecords } from '@/services/runs/load-trial-records';
import { openMeter } from '@/services/runs/metered-call';
import { loadSpec, type RunRow, requireRunRow } from '@/services/runs/run-rows';

export interface RescoreOptions {
  /** An absolute path that the caller trusts. By default, the run's benchmark file as it is now. */
  file?: string;
  /** Lets the judge be called, for rubrics that are new or were left unscored, under the file's spending cap. */
  judge?: boolean;
}

async function currentBenchmark(run: RunRow, file: string | undefined): Promise<Benchmark> {
  const path = file ?? (await storedPathOf(run.benchmark_id));
  if (!path) throw new SkillgaugeError('invalid', `Name the benchmark file to score "${run.name}" by.`);
  return (await readBenchmarkFile(resolve(workspaceRoot(), path))).benchmark;
}

/** Checks a run's stored trials against today's assertions and thresholds. The model under test is never called. */
export async function rescoreRun(actor: Actor, ref: string, options: RescoreOptions = {}): Promise<Run> {
  const { trials } = await getRunWithTrials(actor, ref);
  const run = await requireRunRow(actor, ref, 'change');
  if (isActive(run.status)) throw new SkillgaugeError('conflict', `The run "${run.name}" is still ${run.status}.`);
  const spec = await loadSpec(run);
  const skilled = spec.skill_version_ids.length === spec.benchmark.skills.length;
  const current = await currentBenchmark(run, options.file);
  const benchmark = withAssertionsOf(spec.benchmark, current, skilled);
  const prompts = new Map(benchmark.prompts.map((prompt) => [prompt.id, prompt]));

  const records = await loadTrialRecords(trials);
  if (records.size < trials.length) {
    throw new SkillgaugeError(
      'conflict',
      `The conversations of "${run.name}" were not kept, so it cannot be scored again.`,
    );
  }
  const work = trials.flatMap((trial) => {
    const [record, prompt] = [records.get(trial.capture_id), prompts.get(trial.prompt_id)];
    // A trial that the provider broke off has no assertions, and no answer to check.
    return record?.assertions && prompt ? { record, prompt, trial } : [];
  });
  const judged = work.find(({ record, prompt }) => needsJudge(prompt, record));
  if (judged && !options.judge) {
    const cause = `The prompt "${judged.prompt.id}" has a rubric that is new or was never scored`;
    throw new SkillgaugeError('invalid', `${cause}. Add --judge to pay for the judge's calls.`);
  }

  const losses: string[] = [];
  const store = await createTrialStore(actor, run.id, ({ message }) => losses.push(message));
  const redact = redactorFor(benchmark);
  const meter = await openMeter({ max_cost_usd: current.max_cost_usd ?? null });
  const judge = judged ? createJudge(actor, openJudge(benchmark), { run, meter, store, redact }) : null;
  await pLimit(benchmark.concurrency).map(work, async ({ record, prompt, trial }) => {
    void store.write(await rescoreTrial(record, prompt, trial, judge, redact));
  });
  await Promise.all([store.flush(), addToRun(run.id, meter.spent())]);
  if (losses[0]) throw new SkillgaugeError('unavailable', losses[0]);

  const shortfall = await shortfallOf(run);
  const status = shortfall === null ? 'complete' : run.status === 'complete' ? 'incomplete' : run.status;
  const cause = shortfall && (meter.refusal() ?? shortfall);
  const stop =
    status === run.status ? {} : { stop_reason: cause?.reason ?? null, stop_message: cause?.message ?? null };
  const { pass_score, min_pass_rate } = benchmark;
  await db()
    .update(runs)
    .set({ spec: { ...spec, benchmark }, pass_score, min_pass_rate, status, ...stop, verdict: null })
    .where(eq(runs.id, run.id));
  await db().update(runs).set({ verdict: null }).where(eq(runs.baseline_id, run.id));
  if (status === 'complete') await compareFinishedRun(actor, run, undefined, { mayConfirm: false });
  return getRun(actor, run.id);
}
