// Runs a model's JavaScript in QuickJS, compiled to WebAssembly, in a worker thread. It has no files, network or variables.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { RunTimeoutError, run, setMaxWorkers } from 'run';
import { messageOf } from '@/core/errors';
import { formatCount } from '@/core/format/number';
import { CODE_LIMITS, type CodeReply, type CodeResult, type CodeRun } from '@/core/tools/code-sandbox';
import { functionBody, withLine } from './function-body';
import { type GuestEnding, guestSource } from './guest-source';

const WORKERS = 16;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** The library puts these before the source, and a stack that is read inside the sandbox counts them. */
const WRAPPER_LINES = 2;
const CANCELLED = 'The call was cancelled.';
const megabytes = (bytes: number): string => `${bytes / 2 ** 20} MB`;
const OUT_OF_MEMORY = `The code ran out of memory: it may use ${megabytes(CODE_LIMITS.memory_bytes)}.`;

// The library refuses a run for which it has no worker, so runs wait here. Their time starts after that.
setMaxWorkers(WORKERS);
const inTurn = pLimit(WORKERS);

interface ComputeClock {
  /** Stops the clock until `work` and all other such work has ended. */
  whileWaiting<T>(work: Promise<T>): Promise<T>;
  clear(): void;
}

/** Counts the time in which the code waits for nothing, so that a loop of slow steps need not use up a long time-out. */
function startComputeClock(onSpent: () => void): ComputeClock {
  let [left, since, waits] = [CODE_LIMITS.compute_seconds * 1000, performance.now(), 0];
  let timer = setTimeout(onSpent, left);
  return {
    async whileWaiting(work) {
      if (waits++ === 0) {
        clearTimeout(timer);
        left -= performance.now() - since;
      }
      try {
        return await work;
      } finally {
        if (--waits === 0) [since, timer] = [performance.now(), setTimeout(onSpent, Math.max(0, left))];
      }
    },
    clear() {
      waits = Number.POSITIVE_INFINITY;
      clearTimeout(timer);
    },
  };
}

function describeThrown({ name, message, stack }: NonNullable<GuestEnding['error']>, code: string): string {
  if (name === 'InternalError' && /out of memory|string too long/.test(message)) return OUT_OF_MEMORY;
  const lines = [...stack.matchAll(/run\.js:(\d+)/g)].map(([, line]) => Number(line) - WRAPPER_LINES);
  const count = code.split('\n').length;
  const line = lines.find((number) => number >= 1 && number <= count);
  const lacksHost =
    /^(?:require|fetch|process|Buffer|URL\w*|Intl|Text\w+coder|atob|btoa|crypto|window) is not defined/.test(message);
  const advice = lacksHost ? '. Only standard JavaScript and `tools` are available.' : '';
  return withLine((name === 'Error' ? message : `${name}: ${message}`) + advice, code, line);
}

function describeStop(error: unknown): string {
  const message = messageOf(error);
  if (/out of memory/.test(message)) return OUT_OF_MEMORY;
  // The library has a fixed limit on jumps and function calls, which a tight loop reaches within seconds.
  if (error instanceof RunTimeoutError || message.endsWith('interrupted'))
    return 'The code timed out after 100 million steps. Does it have an endless loop?';
  if (message.startsWith('Continuation state exceeds'))
    return `The code's calls sent and received more than ${megabytes(CODE_LIMITS.total_bytes)}.`;
  return `The code was stopped: ${message}`;
}

async function execute(body: string, request: CodeRun): Promise<CodeResult> {
  const { code, host, timeout_seconds, output_chars, signal } = request;
  const { calls, calls_at_once, compute_seconds, memory_bytes, value_bytes, total_bytes } = CODE_LIMITS;
  const stopper = new AbortController();
  setMaxListeners(0, stopper.signal);
  const stop = (reason: string) => (): void => stopper.abort(reason);
  const cancel = stop(CANCELLED);
  signal?.addEventListener('abort', cancel);
  if (signal?.aborted) cancel();
  const timer = setTimeout(stop(`The code timed out after ${timeout_seconds} s.`), timeout_seconds * 1000);
  const clock = startComputeClock(
    stop(`The code timed out after computing for ${compute_seconds} s. Does it have an endless loop?`),
  );

  const seen = { output: '', output_length: 0 };
  function takeOutput({ output, output_length }: GuestEnding): void {
    if (seen.output.length < output_chars) seen.output += String(output).slice(0, output_chars);
    seen.output_length = Math.max(seen.output.length, Number(output_length) || 0);
  }
  const sleepers = new Map<number, AbortController>();
  const atOnce = pLimit(calls_at_once);
  let made = 0;
  const __host = {
    call(server: string, tool: string, json: string, output: GuestEnding): Promise<CodeReply> {
      takeOutput(output);
      if (++made > calls) stop(`One run may make at most ${formatCount(calls)} tool calls.`)();
      const call = (): Promise<CodeReply> | CodeReply =>
        stopper.signal.aborted
          ? { error: CANCELLED }
          : host.call(String(server), String(tool), String(json), stopper.signal);
      return clock.whileWaiting(atOnce(call));
    },
    search: (query: string): string => host.search(String(query).slice(0, 10_000)),
    async sleep(id: number, ms: number): Promise<void> {
      const sleeper = new AbortController();
      sleepers.set(id, sleeper);
      const delay = Math.min(Math.max(ms, 0), LONGEST_TIMER_MS);
      await clock.whileWaiting(sleep(delay, undefined, { signal: sleeper.signal }).catch(() => {}));
    },
    wake: (id: number): void => sleepers.get(id)?.abort(),
  };

  try {
    const result = await run({
      source: guestSource(body, { names: host.names, output_chars, calls, calls_at_once }),
      hostFunctions: { __host },
      abortSignal: stopper.signal,
      limits: {
        timeoutMs: LONGEST_TIMER_MS,
        memoryLimitBytes: memory_bytes,
        maxSourceBytes: value_bytes,
        maxResultBytes: 2 * value_bytes,
        maxHostFunctionArgumentsBytes: value_bytes,
        // A result is escaped once more on its way in.
        maxHostFunctionOutputBytes: 4 * value_bytes,
        maxContinuationBytes: total_bytes,
        maxBridgeRequests: 10 * calls,
        maxInFlightBridgeRequests: 2 * calls,
      },
    });
    const ending = (result as { value: GuestEnding }).value;
    takeOutput(ending);
    return { ...seen, error: ending.error ? describeThrown(ending.error, code) : null };
  } catch (error) {
    return { ...seen, error: stopper.signal.aborted ? stopper.signal.reason : describeStop(error) };
  } finally {
    cancel();
    clock.clear();
    clearTimeout(timer);
    for (const sleeper of sleepers.values()) sleeper.abort();
    signal?.removeEventListener('abort', cancel);
  }
}

export async function runCode(request: CodeRun): Promise<CodeResult> {
  const failed = (error: string): CodeResult => ({ output: '', output_length: 0, error });
  const { code, signal } = request;
  if (code.length > CODE_LIMITS.source_chars)
    return failed(`The code is longer than ${formatCount(CODE_LIMITS.source_chars)} characters.`);
  let body: string;
  try {
    body = await functionBody(code);
  } catch (error) {
    return failed(messageOf(error));
  }
  return new Promise((resolve, reject) => {
    const leaveQueue = (): void => resolve(failed(CANCELLED));
    signal?.addEventListener('abort', leaveQueue);
    inTurn(() => {
      signal?.removeEventListener('abort', leaveQueue);
      return execute(body, request);
    }).then(resolve, reject);
  });
}
