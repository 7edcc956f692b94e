import { randomUUID } from 'node:crypto';
import type { OpenFolder, TrialFolder } from '@/adapters/sandbox/trial-folder';
import { type Agent, type AgentEnding, type AgentTranscript, Outage } from '@/core/agents/agent';
import { startDeadline } from '@/core/agents/deadline';
import { sum } from '@/core/arithmetic';
import type { Judge } from '@/core/benchmarks/assertions/assertion-kind';
import { checkAssertions } from '@/core/benchmarks/assertions/check-assertions';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { messagesOf } from '@/core/benchmarks/conversation';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { DEFAULT_TRIAL_SECONDS } from '@/core/benchmarks/trial-folder';
import { messageOf } from '@/core/errors';
import type { ModelClient } from '@/core/models/model-call';
import { toUsd } from '@/core/prices/money';
import type { Exchange } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import {
  overheadLabels,
  type RunLabels,
  redactedResult,
  subjectOf,
  trialLabels,
  unscoredReason,
} from '@/core/runs/trial-record';
import { type Redact, redactJson } from '@/core/secrets/redact-values';
import type { Toolbox, TrialOptions } from '@/core/tools/toolbox';
import { eitherSignal } from '@/services/tasks/heartbeat';

export interface TrialContext {
  run: RunLabels;
  benchmark: Benchmark;
  agent: Agent;
  model: ModelClient;
  judge: Judge | null;
  toolbox: Toolbox;
  /** Null for a prompt whose trials have no folder. */
  folderFor(prompt: BenchmarkPrompt): OpenFolder | null;
  /** Redacts only the values that are too long to be a word of the provider's own JSON. */
  redactWire: Redact;
  /** In 10⁻¹² dollars; null if any of the calls has no price. */
  price(exchanges: Exchange[]): bigint | null;
  refuse?: TrialOptions['refuse'];
  signal: AbortSignal;
}

/** A trial in which no model was called is still a conversation. */
function withoutCalls(messages: string[], reply?: string): CaptureRecord {
  const answer = reply ? [{ role: 'assistant', content: reply }] : [];
  const usage = { input_tokens: 0, output_tokens: 0 };
  return { messages: [...messages.map((content) => ({ role: 'user', content })), ...answer], usage, cost_usd: 0 };
}

/** Lets the agent work, and gives what it did as part of a capture. */
async function runAgent(
  context: TrialContext,
  prompt: BenchmarkPrompt,
  messages: string[],
  folder: TrialFolder | null,
): Promise<AgentTranscript & { work: CaptureRecord }> {
  const seconds = context.benchmark.trial_timeout_seconds ?? (folder && DEFAULT_TRIAL_SECONDS);
  const deadline = seconds === null ? null : startDeadline(seconds, context.model, context.signal);
  const { model, signal: outer } = deadline ?? context;
  const outage = new AbortController();
  const signal = context.benchmark.connectors.length > 0 ? eitherSignal(outage.signal, outer) : outer;
  const tools = context.toolbox.forTrial({
    mocks: prompt.mocks,
    refuse: context.refuse,
    sources: folder?.sources,
    onOutage: (reason) => outage.abort(new Outage(reason)),
  });

  const started = Date.now();
  const task = { messages, routing_only: prompt.routing_only, model, tools, sandbox: folder?.sandbox ?? null, signal };
  const transcript = await context.agent.run(task);
  deadline?.clear();
  const { answers, tool_calls, reply } = transcript;
  const deferred = tools.deferredTools();
  const asDone: CaptureRecord = {
    ...(deferred.length > 0 && { deferred_tools: deferred }),
    timestamp: new Date(started).toISOString(),
    duration_ms: Math.max(
      0,
      Date.now() - started + sum(answers.map(({ skipped_ms = 0, waited_ms = 0 }) => skipped_ms - waited_ms)),
    ),
    ...(answers.length > 0 ? { calls: answers.map(({ record }) => record) } : withoutCalls(messages, reply)),
    tool_calls: tool_calls.map((call) => ({ ...call, id: call.id ?? undefined, error: call.error ?? false })),
    reply_text: reply,
    ...(transcript.earlier_replies?.length && { earlier_replies: transcript.earlier_replies }),
  };
  // The model is shown no value, but may have pieced one together or known it.
  const said = JSON.stringify(answers.map(({ record }) => record.response));
  return { ...transcript, work: context.redactWire(said) === said ? asDone : redactJson(asDone, context.redactWire) };
}

async function runIn(
  context: TrialContext,
  prompt: BenchmarkPrompt,
  labels: CaptureRecord,
  folder: TrialFolder | null,
): Promise<CaptureRecord | null> {
  const { run, toolbox, signal } = context;
  const turns = messagesOf(prompt).map((text) => toolbox.redact(text));
  const { answers, tool_calls, work, ...transcript } = await runAgent(context, prompt, turns, folder);
  let ending: AgentEnding = transcript.ending;
  const brokenOff = (): CaptureRecord | null =>
    answers.length > 0 ? { ...overheadLabels(run, `stopped/${randomUUID()}`), ...work, partial: true } : null;
  if (ending.kind === 'stopped') return brokenOff();
  if (ending.kind === 'errored') return { ...labels, ...work, errored: ending.message };

  const exchanges = answers.map(({ exchange }) => exchange);
  const pico = answers.length > 0 ? context.price(exchanges) : 0n;
  const cost_usd = pico === null ? null : toUsd(pico);
  const facts = { turns, exchanges, tool_calls, duration_ms: work.duration_ms ?? null, cost_usd };
  const subject = subjectOf({ ...facts, text: transcript.reply, earlier_replies: transcript.earlier_replies });
  if (folder) {
    try {
      const { changes, view } = await folder.finish(subject.text);
      Object.assign(subject, { file_changes: changes, folder: view });
      work.file_changes = changes;
    } catch (error) {
      if (ending.kind === 'answered') ending = { kind: 'failed', message: messageOf(error) };
    }
  }
  const results = await checkAssertions(prompt.asserts, subject, context.judge);
  const assertions = results.map((result) => redactedResult(result, toolbox.redact));
  // A judge that was cut off by a cancel or a shutdown has not failed, and nor has a verifier that was killed.
  const isCut = folder !== null || (signal.reason?.reason !== 'error' && unscoredReason(assertions));
  if (signal.aborted && isCut) return brokenOff();
  const outcome = ending.kind === 'failed' ? { error: ending.message } : { errored: unscoredReason(assertions) };
  return { ...labels, ...work, assertions, ...outcome };
}

/** One trial as its capture. Of one that was stopped midway only the calls that it paid for are left, if any. */
export async function runTrial(
  context: TrialContext,
  prompt: BenchmarkPrompt,
  trial: number,
): Promise<CaptureRecord | null> {
  const labels = trialLabels(context.run, prompt.id, trial);
  let folder: TrialFolder | null;
  try {
    folder = (await context.folderFor(prompt)?.(prompt, context.signal)) ?? null;
  } catch (error) {
    if (context.signal.aborted) return null;
    const turns = messagesOf(prompt).map((text) => context.toolbox.redact(text));
    return { ...labels, ...withoutCalls(turns), timestamp: new Date().toISOString(), errored: messageOf(error) };
  }
  return runIn(context, prompt, labels, folder).finally(() => folder?.close());
}
