import { createLoader, createSerializer, type inferParserType, parseAsString, parseAsStringLiteral } from 'nuqs/server';
import { rangeParams } from '@/components/filters/range-params';

export const costParams = {
  ...rangeParams,
  team: parseAsString,
  model: parseAsString,
  project: parseAsString,
  stack: parseAsStringLiteral(['team', 'model']).withDefault('model'),
  measure: parseAsStringLiteral(['cost', 'tokens']).withDefault('cost'),
};

export type CostParams = inferParserType<typeof costParams>;

export const loadCostParams = createLoader(costParams);

export function costsHref(params: Partial<CostParams>): string {
  return createSerializer(costParams)('/costs', params);
}
