import {
  createLoader,
  type inferParserType,
  parseAsInteger,
  parseAsNumberLiteral,
  parseAsString,
  parseAsStringLiteral,
} from 'nuqs/server';
import { GRID_FILTERS } from '@/core/runs/prompt-grid';

export const WINDOWS = [30, 100, 1000] as const;

const benchmarkParams = {
  /** How many of the newest runs the page covers. */
  last: parseAsNumberLiteral(WINDOWS).withDefault(WINDOWS[0]),
  show: parseAsStringLiteral(['all', ...GRID_FILTERS]).withDefault('all'),
  q: parseAsString,
  page: parseAsInteger.withDefault(1),
  /** The grid's page of runs, counted from the newest. */
  runs: parseAsInteger.withDefault(1),
};

export type BenchmarkParams = inferParserType<typeof benchmarkParams>;

export const loadBenchmarkParams = createLoader(benchmarkParams);
