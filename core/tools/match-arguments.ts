import { z } from 'zod';
import { isObject } from '@/core/json';

/** Leaves are text, so that `007` and `1.10` are kept as they were typed. */
const wantedValue: z.ZodType = z.lazy(() =>
  z.union([z.string(), z.null(), z.array(wantedValue), z.record(z.string(), wantedValue)]),
);

export const matchSchema = z.record(z.string(), wantedValue).describe('Arguments that the call must have');

/**
 * Whether `actual` has everything in `wanted`. An object may have more keys; a list must match item by item.
 * `42` and `"42"` are equal, since neither YAML authors nor models keep them apart.
 */
export function hasArguments(actual: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) {
    return (
      Array.isArray(actual) &&
      actual.length === wanted.length &&
      wanted.every((item, index) => hasArguments(actual[index], item))
    );
  }
  if (isObject(wanted)) {
    return isObject(actual) && Object.entries(wanted).every(([key, item]) => hasArguments(actual[key], item));
  }
  if (wanted === null) return actual === null || actual === undefined;
  if (typeof actual === 'number') return wanted !== '' && actual === Number(wanted);
  if (typeof actual === 'boolean') return String(actual) === String(wanted).toLowerCase();
  return actual === String(wanted);
}

/** Every value in the arguments, one a line, free of JSON's escapes so that text is found as it was written. */
export function argumentText(args: unknown): string {
  if (typeof args === 'object' && args !== null) return Object.values(args).map(argumentText).join('\n');
  return String(args ?? '');
}
