import { isObject } from '@/core/json';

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
  return actual !== undefined && typeof actual !== 'object' && String(actual) === String(wanted);
}

/** Every value in the arguments, one a line, free of JSON's escapes so that text is found as it was written. */
export function argumentText(args: unknown): string {
  if (typeof args === 'object' && args !== null) return Object.values(args).map(argumentText).join('\n');
  return String(args ?? '');
}
