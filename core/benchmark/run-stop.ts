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
}
