import { setTimeout as delay } from 'node:timers/promises';
import { graceMs } from '@/adapters/env';
import { log, logFault } from '@/adapters/log';
import { interruptSignal, untilInterrupted } from '@/cli/interrupt';
import { stopDatabase, whenDatabaseIsLost } from '@/services/database';

/** What is not done by then is safe to drop: captures are spooled and jobs are taken up again. */
const CLEAN_UP_MS = 3000;

/** `cleanUpMs` is how long the closing may go on after the grace time. */
export type OnShutdown = (close: () => Promise<unknown>, cleanUpMs?: number) => void;

/** Runs a server until Ctrl-C. Whatever `start` has opened is closed again, also when it fails halfway. */
export async function runUntilInterrupted(start: (onShutdown: OnShutdown) => Promise<void>): Promise<void> {
  const closers: (() => Promise<unknown>)[] = [];
  const onShutdown: OnShutdown = (close, cleanUpMs = CLEAN_UP_MS) =>
    closers.push(() => Promise.race([close(), delay(graceMs() + cleanUpMs)]));
  const interrupted = untilInterrupted();
  try {
    await Promise.race([start(onShutdown), interrupted]);
    if (interruptSignal().aborted) return;
    // A stray error must not take the gateway down.
    process.removeAllListeners('uncaughtException').on('uncaughtException', (error) => logFault(error));
    const lost = await Promise.race([interrupted, whenDatabaseIsLost()]);
    if (lost) throw lost;
    log.info('Waiting for running work to finish. A second Ctrl-C stops at once.', { grace_seconds: graceMs() / 1000 });
  } finally {
    await Promise.allSettled(closers.map((close) => close()));
    await stopDatabase({ stopNow: true });
  }
}
