import { randomUUID } from 'node:crypto';
import { sum } from '@/core/arithmetic';
import { runAgent } from '@/core/benchmark/agent-loop';
import type { Judge } from '@/core/benchmark/assertions/assertion-kind';
import { checkAssertions } from '@/core/benchmark/assertions/check-assertions';
import type { Benchmark } from '@/core/benchmark/benchmark';
import type { BenchmarkPrompt } from '@/core/benchmark/prompt-schema';
import {
  overheadLabels,
  type RunLabels,
  redactedResult,
  subjectOf,
  trialLabels,
  unscoredReason,
} from '@/core/benchmark/trial-record';
import type { Exchange } from '@/core/capture/capture';
import type { CaptureRecord } from '@/core/capture/record';
import type { ModelClient } from '@/core/models/model-call';
import { toUsd } from '@/core/pricing/money';
import { type Redact, redactJson } from '@/core/tools/redact-values';
import type { Toolbox, TrialOptions } from '@/core/tools/toolbox';

export interface TrialContext {
  run: RunLabels;
  benchmark: Benchmark;
  agent: ModelClient;
  judge: Judge | null;
  toolbox: Toolbox;
  /** Redacts only the values that are too long to be a word of the provider's own JSON. */
  redactWire: Redact;
  /** In 10⁻¹² dollars; null if any of the calls has no price. */
  price(exchanges: Exchange[]): bigint | null;
  refuse?: TrialOptions['refuse'];
  signal: AbortSignal;
}

/** One trial as its capture. Of one that was stopped midway only the calls that it paid for are left, if any. */
export async function runTrial(
  context: TrialContext,
  prompt: BenchmarkPrompt,
  trial: number,
): Promise<CaptureRecord | null> {
  const { run, benchmark, toolbox } = context;
  const { max_iterations, temperature, max_output_tokens } = benchmark;
  const system =
    toolbox.redact(
      [benchmark.system_prompt, toolbox.skill_listing, toolbox.connector_listing].filter(Boolean).join('\n\n'),
    ) || null;
  const messages = prompt.turns.map((text) => toolbox.redact(text));
  const tools = toolbox.forTrial({ mocks: prompt.mocks, refuse: context.refuse });

  const started = Date.now();
  const task = { system, messages, max_iterations, temperature, max_output_tokens };
  const { answers, tool_calls, ending } = await runAgent(task, context.agent, tools, context.signal);
  const deferred = tools.deferredTools();
  const asDone = {
    ...(deferred.length > 0 && { deferred_tools: deferred }),
    timestamp: new Date(started).toISOString(),
    duration_ms: Date.now() - started - sum(answers.map(({ waited_ms = 0 }) => waited_ms)),
    calls: answers.map(({ record }) => record),
    tool_calls: tool_calls.map((call) => ({ ...call, id: call.id ?? undefined, error: call.error ?? false })),
  };

  // The model is shown no value, but may have pieced one together or known it.
  const said = JSON.stringify(answers.map(({ turn }) => turn));
  const work = context.redactWire(said) === said ? asDone : redactJson(asDone, context.redactWire);
  const brokenOff = (): CaptureRecord | null =>
    answers.length > 0 ? { ...overheadLabels(run, `stopped/${randomUUID()}`), ...work, partial: true } : null;
  if (ending.kind === 'stopped') return brokenOff();
  if (ending.kind === 'errored') return { ...trialLabels(run, prompt.id, trial), ...work, errored: ending.message };

  const exchanges = answers.map(({ exchange }) => exchange);
  const pico = context.price(exchanges);
  const cost_usd = pico === null ? null : toUsd(pico);
  const subject = subjectOf({ turns: messages, exchanges, tool_calls, duration_ms: work.duration_ms, cost_usd });
  const results = await checkAssertions(prompt.asserts, subject, context.judge);
  const assertions = results.map((result) => redactedResult(result, toolbox.redact));
  // A judge that was cut off by a cancel or a shutdown has not failed.
  if (context.signal.aborted && context.signal.reason?.reason !== 'error' && unscoredReason(assertions))
    return brokenOff();
  const outcome = ending.kind === 'failed' ? { error: ending.message } : { errored: unscoredReason(assertions) };
  return { ...trialLabels(run, prompt.id, trial), ...work, assertions, ...outcome };
}
