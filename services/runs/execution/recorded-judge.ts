import { randomUUID } from 'node:crypto';
import { type Judge, JudgeFailure } from '@/core/benchmarks/assertions/assertion-kind';
import { visibleText } from '@/core/dialects/parts';
import type { ModelClient } from '@/core/models/model-call';
import { whyUnfinished } from '@/core/models/unfinished-reply';
import { overheadLabels, type RunLabels } from '@/core/runs/trial-record';
import type { Redact } from '@/core/secrets/redact-values';
import type { TrialStore } from './trial-store';

/** A judge whose every call is stored as the run's overhead. */
export function recordedJudge(
  run: RunLabels,
  model: ModelClient,
  store: TrialStore,
  redact: Redact,
  signal?: AbortSignal,
): Judge {
  return async ({ system, prompt }) => {
    const { record, exchange, failure } = await model.call(
      { system, turns: [{ role: 'user', text: redact(prompt) }], tools: [] },
      signal,
    );
    void store.write({ ...overheadLabels(run, `judge/${randomUUID()}`), ...record });
    if (failure)
      throw failure.kind === 'context' ? new JudgeFailure('context', failure.message) : new Error(failure.message);
    const unfinished = whyUnfinished(exchange.reply);
    if (unfinished) throw new JudgeFailure('unfinished', `its reply ${unfinished}`);
    return visibleText(exchange.reply.parts);
  };
}
