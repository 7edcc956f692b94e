import { exceedsNesting, tryParseExactJson } from '@/core/json-text';

/** JSON held in a string, which the check on the line's own nesting has not seen. Undefined for anything else. */
export function parseEmbedded(value: unknown): unknown {
  return typeof value === 'string' && !exceedsNesting(value) ? tryParseExactJson(value) : undefined;
}
