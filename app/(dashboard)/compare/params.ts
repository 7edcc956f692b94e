import {
  createLoader,
  createSerializer,
  type inferParserType,
  parseAsInteger,
  parseAsString,
  parseAsStringLiteral,
} from 'nuqs/server';

const compareParams = {
  baseline: parseAsString,
  candidate: parseAsString,
  show: parseAsStringLiteral(['changed', 'all']),
  q: parseAsString,
  page: parseAsInteger.withDefault(1),
  /** Whose conversations are shown; by default, the first that is listed. */
  prompt: parseAsString,
  layout: parseAsString,
};

export type CompareParams = inferParserType<typeof compareParams>;

export const loadCompareParams = createLoader(compareParams);

export function conversationsHref(params: CompareParams, prompt: string): string {
  return `${createSerializer(compareParams)('/compare', { ...params, prompt })}#conversations`;
}
