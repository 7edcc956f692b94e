import type { ModelClient } from '@/core/models/model-call';
import { TrialFailure } from './agent';

export interface Deadline {
  /** The model as the trial has to call it. */
  model: ModelClient;
  signal: AbortSignal;
  clear(): void;
}

/**
 * Ends a trial that has had its time. Waiting for a rate limit, a retry or the spending cap is not counted, and a call
 * that is under way is let finish, so that its tokens are. A replayed call takes the time that it took live.
 */
export function startDeadline(seconds: number, model: ModelClient, outer: AbortSignal): Deadline {
  const controller = new AbortController();
  const stop = (): void => controller.abort(outer.reason);
  let end = Date.now() + seconds * 1000;
  let underWay = 0;
  let timer: NodeJS.Timeout | undefined;

  function check(): void {
    clearTimeout(timer);
    if (Date.now() < end) timer = setTimeout(() => underWay === 0 && check(), end - Date.now() + 1);
    else controller.abort(new TrialFailure(`No final answer within trial_timeout_seconds (${seconds})`));
  }

  if (outer.aborted) stop();
  outer.addEventListener('abort', stop);
  check();
  return {
    model: {
      ...model,
      async call(call) {
        controller.signal.throwIfAborted();
        const started = Date.now();
        underWay++;
        try {
          const answer = await model.call(call, outer);
          end += Math.max(0, Date.now() - started - (answer.record.duration_ms ?? 0)) - (answer.skipped_ms ?? 0);
          return answer;
        } finally {
          underWay--;
          check();
        }
      },
    },
    signal: controller.signal,
    clear() {
      clearTimeout(timer);
      outer.removeEventListener('abort', stop);
    },
  };
}
