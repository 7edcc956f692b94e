import { type inferParserType, parseAsInteger, parseAsString } from 'nuqs/server';
import { rangeParams } from '@/components/filters/range-params';

/** Named as in the API, so a query can be carried from one to the other. */
export const sessionParams = {
  q: parseAsString,
  team: parseAsString,
  user: parseAsString,
  project: parseAsString,
  origin: parseAsString,
  skill: parseAsString,
  signal: parseAsString,
  cause: parseAsString,
  ...rangeParams,
  sort: parseAsString,
  page: parseAsInteger,
};

export type SessionParams = inferParserType<typeof sessionParams>;
