import { type ErrorCode, isSkillgaugeError, messageOf, SkillgaugeError } from '@/core/errors';

/** A result or an error as plain data, since an error loses its class and code between threads or processes. */
export type Outcome<Value> = { value: Value } | { code: ErrorCode; message: string };

export function outcomeOf<Value>(work: Promise<Value>): Promise<Outcome<Value>> {
  return work.then(
    (value) => ({ value }),
    (error: unknown) => ({ code: isSkillgaugeError(error) ? error.code : 'unavailable', message: messageOf(error) }),
  );
}

export function unwrap<Value>(outcome: Outcome<Value>): Value {
  if ('code' in outcome) throw new SkillgaugeError(outcome.code, outcome.message);
  return outcome.value;
}
