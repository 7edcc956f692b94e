import { setTimeout as delay } from 'node:timers/promises';
import { graceMs } from '@/adapters/env';
import { log, logFault } from '@/adapters/log';
import { interruptSignal, untilInterrupted } from '@/cli/interrupt';
import { stopDatabase, whenDatabaseIsLost } from '@/services/database';

/** What is not done by then is safe to drop: captures are spooled and jobs are taken up again. */
const WIND_UP_MS = 3000;

/** `windUpMs` is how long the closing may go on after the grace time. */
export type AtStop = (close: () => Promise<unknown>, windUpMs?: number) => void;

/** Runs a server until Ctrl-C. Whatever `start` has opened is closed again, also when it fails halfway. */
export async function stayUp(start: (atStop: AtStop) => Promise<void>): Promise<void> {
  const closers: (() => Promise<unknown>)[] = [];
  const atStop: AtStop = (close, windUpMs = WIND_UP_MS) =>
    closers.push(() => Promise.race([close(), delay(graceMs() + windUpMs)]));
  const interrupted = untilInterrupted();
  try {
    await Promise.race([start(atStop), interrupted]);
    if (interruptSignal().aborted) return;
    // A stray error must not take the gateway down.
    process.removeAllListeners('uncaughtException').on('uncaughtException', (error) => logFault(error));
    const lost = await Promise.race([interrupted, whenDatabaseIsLost()]);
    if (lost) throw lost;
    log.info('Letting work under way end. A second Ctrl-C stops at once.', { grace_seconds: graceMs() / 1000 });
  } finally {
    await Promise.allSettled(closers.map((close) => close()));
    await stopDatabase({ stopNow: true });
  }
}
