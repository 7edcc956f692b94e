import { createLoader, createSerializer, type inferParserType, parseAsString, parseAsStringLiteral } from 'nuqs/server';
import { type CaptureParams, capturesHref } from '@/app/(dashboard)/captures/params';
import { rangeParams } from '@/components/filters/range-params';
import { capturesBehind } from '@/core/costs/captures-behind';

export const BREAKDOWNS = ['model', 'project', 'user', 'skill', 'server', 'day'] as const;

export const costParams = {
  ...rangeParams,
  team: parseAsString,
  model: parseAsString,
  project: parseAsString,
  user: parseAsString,
  skill: parseAsString,
  server: parseAsString,
  without: parseAsString,
  traffic: parseAsString,
  stack: parseAsStringLiteral(['team', 'model']).withDefault('model'),
  measure: parseAsStringLiteral(['cost', 'tokens']).withDefault('cost'),
  by: parseAsStringLiteral(BREAKDOWNS).withDefault('model'),
  on: parseAsString,
};

export type CostParams = inferParserType<typeof costParams>;

export const loadCostParams = createLoader(costParams);

export function costsHref(params: Partial<CostParams>): string {
  return createSerializer(costParams)('/costs', params);
}

/** The captures behind a figure: those that the page's filters keep, narrowed by `more`. */
export function capturesBehindHref(params: Partial<CostParams>, more: Partial<CaptureParams> = {}): string {
  return capturesHref({ ...capturesBehind(params), range: params.range === 'all' ? null : params.range, ...more });
}
