import { createLoader, createSerializer, type inferParserType, parseAsBoolean, parseAsString } from 'nuqs/server';
import { rangeParams } from '@/components/filters/range-params';

/** Named as in the API, so a query can be carried from one to the other. */
export const captureParams = {
  failing: parseAsBoolean,
  routine: parseAsBoolean,
  q: parseAsString,
  team: parseAsString,
  model: parseAsString,
  project: parseAsString,
  user: parseAsString,
  origin: parseAsString,
  session: parseAsString,
  run: parseAsString,
  cause: parseAsString,
  skill: parseAsString,
  active_skill: parseAsString,
  server: parseAsString,
  traffic: parseAsString,
  without: parseAsString,
  usage: parseAsString,
  ...rangeParams,
  cursor: parseAsString,
  live: parseAsBoolean,
};

export type CaptureParams = inferParserType<typeof captureParams>;

export const loadCaptureParams = createLoader(captureParams);

const serialize = createSerializer({ ...captureParams, capture: parseAsString });

export function apiQuery(filters: Partial<CaptureParams>): string {
  return serialize(filters).slice(1);
}

/** The list with these filters, and with `capture` open in its side panel. */
export function capturesHref(params: Partial<CaptureParams & { capture: string }>): string {
  return serialize('/captures', params);
}
