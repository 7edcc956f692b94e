import { messageOf } from '@/core/errors';
import { LIMITS } from '@/core/limits';
import { HTTP_REQUEST, READ_SKILL } from '@/core/records/tool-names';
import { type Redact, redactJson } from '@/core/secrets/redact-values';
import { excerpt } from '@/core/text';
import { capText } from './cap-text';
import { failedCall, type ToolOutcome, type ToolSpec } from './tool-source';
import type { TrialOptions, TrialTools } from './toolbox';

export interface Guards extends Pick<TrialOptions, 'refuse' | 'onOutage'> {
  redact: Redact;
  timeout_seconds: number;
  max_result_chars: number;
}

export interface GuardedTools extends TrialTools {
  /** For code, which can take a result of any length, and its structured form. */
  callUncut: TrialTools['call'];
}

/** A value may stand in a result as a number. */
function redactStructured(value: unknown, redact: Redact): unknown {
  const hideNumber = (_key: string, item: unknown): unknown =>
    typeof item === 'number' && redact(String(item)) !== String(item) ? redact(String(item)) : item;
  return JSON.parse(JSON.stringify(redactJson(value, redact), hideNumber));
}

/** What every call passes through, whatever its tool: the caller's veto, the time-out, redaction and the cap. */
export function guardTools(source: TrialTools, guards: Guards): GuardedTools {
  const { refuse, onOutage, redact, timeout_seconds, max_result_chars } = guards;

  async function attempt(name: string, args: unknown, signal: AbortSignal | undefined): Promise<ToolOutcome> {
    if (signal?.aborted) return failedCall('The call was cancelled.');
    const refusal = refuse?.({ name, arguments: args, read_only: source.isReadOnly(name, args) }) ?? null;
    if (refusal !== null) return { ...failedCall(refusal), withheld: 'refused' };

    const controller = new AbortController();
    const cancel = (): void => controller.abort('The call was cancelled.');
    const timer = setTimeout(
      () => controller.abort(`${name} timed out after ${timeout_seconds} s.`),
      timeout_seconds * 1000,
    );
    signal?.addEventListener('abort', cancel);
    try {
      const outcome = await source.call(name, args, controller.signal);
      // A command that was killed gives the reason itself, above what it had written.
      const isCut = controller.signal.aborted && outcome.error !== null && !outcome.own;
      return isCut ? failedCall(controller.signal.reason) : outcome;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    }
  }

  async function redacted(name: string, args: unknown, signal: AbortSignal | undefined): Promise<ToolOutcome> {
    const { outage, ...outcome } = await attempt(name, args, signal).catch((error: unknown) =>
      failedCall(messageOf(error)),
    );
    const error = outcome.error === null ? null : excerpt(redact(outcome.error), 500);
    if (outage) onOutage?.(error ?? '');
    return { ...outcome, result: redact(outcome.result), error };
  }

  return {
    get tools(): ToolSpec[] {
      return source.tools;
    },
    deferred: source.deferred,
    deferredTools: source.deferredTools,
    isReadOnly: source.isReadOnly,
    async call(name: string, args: unknown, signal?: AbortSignal): Promise<ToolOutcome> {
      // Redacted before it is cut, or the cut could leave the start of a value behind.
      const outcome = await redacted(name, args, signal);
      // A skill is what is being measured, so the model reads all of it.
      const cap = name === READ_SKILL ? Math.max(max_result_chars, LIMITS.skillFileBytes) : max_result_chars;
      return {
        ...outcome,
        result: capText(outcome.result, cap, name === HTTP_REQUEST ? '; ask for less, or use select' : ''),
      };
    },
    async callUncut(name: string, args: unknown, signal?: AbortSignal): Promise<ToolOutcome> {
      const { structured, ...outcome } = await redacted(name, args, signal);
      if (structured === undefined) return outcome;
      try {
        return { ...outcome, structured: redactStructured(structured, redact) };
      } catch {
        return failedCall(`The result of ${name} nests too deeply.`);
      }
    },
  };
}
