import type { FieldProblem } from './field-problems';
import { asObject } from './json';

/** Neutral codes. Each entry point translates them: to an HTTP status, an exit code or a failed job. */
export type ErrorCode =
  'invalid' | 'unauthenticated' | 'forbidden' | 'not_found' | 'conflict' | 'too_large' | 'unavailable';

/** A failure that the user can act on; its message is shown as it is. */
export class SkillgaugeError extends Error {
  override readonly name = 'SkillgaugeError';
  /** Set where the request's own input is at fault: the failure field by field, so that a form can use its own labels. */
  declare readonly problems?: FieldProblem[];

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions & { problems?: FieldProblem[] },
  ) {
    super(message, options);
    if (options?.problems) this.problems = options.problems;
  }
}

/** Goes by name, since the dashboard and the command line each bundle their own copy of the class. */
export function isSkillgaugeError(error: unknown): error is SkillgaugeError {
  return error instanceof Error && error.name === 'SkillgaugeError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code that Node or a driver gave an error, such as `ENOENT`. Empty if it has none. */
export function systemCode(error: unknown): string {
  return String(asObject(error).code ?? '');
}

/** A full disk, a used-up quota or a limit on the size of files. */
export function isOutOfSpace(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(systemCode(error));
}
