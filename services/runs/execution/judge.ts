import type { Actor } from '@/core/access/actor';
import { type Judge, JudgeFailure } from '@/core/benchmarks/assertions/assertion-kind';
import { visibleText } from '@/core/dialects/parts';
import type { ModelClient } from '@/core/models/model-call';
import { whyUnfinished } from '@/core/models/unfinished-reply';
import type { SpendingMeter } from '@/core/runs/spending-meter';
import { overheadSession, type RunLabels } from '@/core/runs/trial-record';
import type { Redact } from '@/core/secrets/redact-values';
import { meteredCall } from '@/services/runs/metered-call';
import type { TrialStore } from './trial-store';

interface JudgeOptions {
  run: RunLabels;
  meter: Pick<SpendingMeter, 'metered'>;
  store: TrialStore;
  redact: Redact;
  signal?: AbortSignal;
}

/** Its calls are stored with the run's trials, as overhead. */
export function createJudge(actor: Actor, model: ModelClient, { run, store, redact, ...options }: JudgeOptions): Judge {
  const ask = meteredCall(actor, model, {
    ...options,
    purpose: 'judge',
    team: run.team,
    project: run.project,
    session: overheadSession(run.id),
    write: (record) => void store.write(record),
  });
  return async ({ system, prompt }) => {
    const { reply, failure } = await ask({ system, turns: [{ role: 'user', text: redact(prompt) }], tools: [] });
    if (failure)
      throw failure.kind === 'context' ? new JudgeFailure('context', failure.message) : new Error(failure.message);
    const unfinished = whyUnfinished(reply);
    if (unfinished) throw new JudgeFailure('unfinished', `its reply ${unfinished}`);
    return visibleText(reply.parts);
  };
}
