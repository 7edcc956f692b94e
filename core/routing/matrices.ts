import { sum } from '@/core/arithmetic';
import { groupBy } from '@/core/group-by';
import type { Profile } from './profile';
import type { Method, Pair } from './routing';
import { jaccardScorer, similarityRows } from './scorers';

/** More rows than this cannot be read. */
const MOST_ROWS = 20;

/** `cells[row][column]`. A null label stands for no route. */
export interface Matrix {
  rows: string[];
  columns: (string | null)[];
  cells: number[][];
  /** How many rows there would be with none left out. */
  total: number;
}

/** The candidates of the first pairs, ordered so that each stands beside the one most like it. */
export function similarityMatrix(profiles: readonly Profile[], pairs: readonly Pair[], method: Method): Matrix {
  const shown = new Set([...new Set(pairs.flatMap(({ a, b }) => [a, b]))].slice(0, MOST_ROWS));
  const byWords = jaccardScorer(profiles.map(({ description_words }) => description_words));
  const rowOf =
    method === 'jaccard' ? (at: number) => byWords(profiles[at]?.description ?? '') : similarityRows(profiles);
  const left = [...shown].map((name) => {
    const at = profiles.findIndex((profile) => profile.name === name);
    return { name, at, row: rowOf(at) };
  });
  const chain = left.splice(0, 1);
  for (let last = chain[0]; last && left.length > 0; last = chain.at(-1)) {
    const { row } = last;
    left.sort((x, y) => (row[y.at] ?? 0) - (row[x.at] ?? 0));
    chain.push(...left.splice(0, 1));
  }
  const rows = chain.map(({ name }) => name);
  return {
    rows,
    columns: rows,
    cells: chain.map(({ row }) => chain.map(({ at }) => row[at] ?? 0)),
    total: profiles.length,
  };
}

export interface Outcome {
  expected: string;
  actual: string | null;
}

/** Trials by expected and actual route, for the routes that were missed most. */
export function confusionMatrix(outcomes: readonly Outcome[]): Matrix {
  const misses = (own: Outcome[]): number => sum(own.map(({ expected, actual }) => Number(expected !== actual)));
  const groups = [...groupBy(outcomes, ({ expected }) => expected)];
  const shown = groups.sort(([, x], [, y]) => misses(y) - misses(x)).slice(0, MOST_ROWS);
  const rows = shown.map(([name]) => name);
  const columns = [...new Set([...rows, ...shown.flatMap(([, own]) => own.map(({ actual }) => actual))])];
  const cells = shown.map(([, own]) => columns.map((name) => own.filter(({ actual }) => actual === name).length));
  return { rows, columns, cells, total: groups.length };
}
