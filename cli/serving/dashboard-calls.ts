import type { EventEmitter } from 'node:events';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { MetricSink } from '@/adapters/metrics/measure';
import type { Outcome } from './outcome';
import type { Usage } from './start-metrics';

export type Variables = Record<string, string | undefined>;

/** The calls that the parent makes to the dashboard's process, in the order in which it makes them. */
export interface DashboardCalls {
  /** Starts to load the pages too. Resolves with the port that it got. */
  listen(host: string, port: number): Promise<Outcome<number>>;
  /** Resolves once the pages are loaded and the database is open. */
  prepare(env: Variables): Promise<Outcome<void>>;
  /** Starts answering requests, which have waited until now. */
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
