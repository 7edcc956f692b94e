import { explainError, isDatabaseDown } from '@/core/database-errors';
import { messageOf } from '@/core/errors';
import type { StopReason } from './run';

/** Ends a run early. It is thrown in place of a model call, and is the reason with which a run's signal aborts. */
export class RunStop extends Error {
  override readonly name = 'RunStop';

  constructor(
    readonly reason: StopReason,
    message: string,
  ) {
    super(message);
  }

  /** A database that is down says nothing of the run or of its worker, so that is a mere interruption. */
  static from(error: unknown, lead: string = ''): RunStop {
    return new RunStop(isDatabaseDown(error) ? 'interrupted' : 'error', lead + messageOf(explainError(error)));
  }
}

/** The work itself is sound, and another process may go on with it. */
export function isInterruption(error: unknown): boolean {
  return error instanceof RunStop && error.reason === 'interrupted';
}
