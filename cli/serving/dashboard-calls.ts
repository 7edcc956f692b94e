import type { EventEmitter } from 'node:events';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { MetricSink } from '@/adapters/metrics/measure';
import type { ErrorCode } from '@/core/errors';
import type { Usage } from './start-metrics';

/** An error's class and code would not survive the way between two processes. */
export type Outcome<Value> = { value: Value } | { code: ErrorCode; message: string };

export type Variables = Record<string, string | undefined>;

/** What the dashboard's process does for the one that started it, in the order in which that asks. */
export interface DashboardCalls {
  /** Starts to load the pages too. Resolves with the port that it got. */
  listen(host: string, port: number): Promise<Outcome<number>>;
  /** Resolves once the pages are loaded and the database is open. */
  prepare(env: Variables): Promise<Outcome<void>>;
  /** Requests have waited until now. */
  answer(env: Variables): void;
  usage(): Usage;
  close(): void;
}

/** The dashboard's metrics are kept by the process that started it, and so outlast a crash. */
export type ParentCalls = MetricSink;

interface Channel extends EventEmitter {
  send?(message: object, onSent: (error: Error | null) => void): unknown;
}

/** Calls between a process and its child. A message to one that has ended is dropped. */
export function connect<Remote extends object, Local extends object>(
  channel: Channel,
  local: Local,
): BirpcReturn<Remote, Local> {
  return createBirpc<Remote, Local>(local, {
    post: (message) => channel.send?.(message, () => {}),
    on: (listener) => channel.on('message', listener),
    timeout: -1,
  });
}
