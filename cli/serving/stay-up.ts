import { setTimeout as delay } from 'node:timers/promises';
import { interruptSignal, untilInterrupted } from '@/cli/interrupt';
import { note } from '@/cli/output';
import { explainError } from '@/core/database-errors';
import { stopDatabase, whenDatabaseIsLost } from '@/services/system/database';

/** What is not done by then is safe to drop: captures are spooled and jobs are taken up again. */
const GRACE_MS = 8000;

export type AtStop = (close: () => Promise<unknown>) => void;

export function logFault(error: unknown): void {
  const reason = explainError(error);
  note(`Unexpected error: ${reason instanceof Error ? reason.stack : reason}`);
}

/** Runs a server until Ctrl-C. Whatever `start` has opened is closed again, also when it fails halfway. */
export async function stayUp(start: (atStop: AtStop) => Promise<void>): Promise<void> {
  const closers: Parameters<AtStop>[0][] = [];
  const interrupted = untilInterrupted();
  try {
    await Promise.race([start((close) => closers.push(close)), interrupted]);
    if (interruptSignal().aborted) return;
    // One request's stray error must not take the gateway from everyone else.
    process.removeAllListeners('uncaughtException').on('uncaughtException', logFault);
    const lost = await Promise.race([interrupted, whenDatabaseIsLost()]);
    if (lost) throw lost;
  } finally {
    await Promise.race([Promise.allSettled(closers.map((close) => close())), delay(GRACE_MS)]);
    await stopDatabase({ stopNow: true });
  }
}
