// Which way of loading its connectors did best, among the runs that `--baseline eager,deferred,code` starts together.
import { LOADS, type Load } from '@/core/connectors/connector';
import { formatScore } from '@/core/format/number';
import type { RunListing } from '@/core/runs/run';
import { loadLabel } from '@/core/runs/run-variants';
import { GROWTH_STEP, SCORE_STEP, tidy } from './thresholds';

export interface LoadingRow extends Pick<RunListing, 'status' | 'score' | 'pass_rate' | 'total_tokens' | 'cost_usd'> {
  load: Load;
  run_id: string;
}

export interface LoadingComparison {
  /** They all load the same way in each run. */
  connectors: string[];
  /** Null until every run is complete, and where none stands out. */
  winner: Load | null;
  /** One sentence that says which won, and why. */
  headline: string;
  rows: LoadingRow[];
}

/** The run of a group that tried one way on all its connectors, and is otherwise like the main run. */
function runWith(load: Load, main: RunListing, group: readonly RunListing[]): RunListing | undefined {
  const own = Object.values(main.connector_loads);
  if (own.length > 0 && own.every((each) => each === load)) return main;
  return group.find(({ variant }) => variant === loadLabel(load));
}

function names(rows: LoadingRow[]): string {
  return rows.map(({ load }) => load).join(' and ');
}

/** The best score wins. Of those within a point of it, the cheapest does, if it saves over 10% on the next. */
function judge(rows: LoadingRow[]): Pick<LoadingComparison, 'winner' | 'headline'> {
  const noWinner = (why: string): ReturnType<typeof judge> => ({ winner: null, headline: `No winner: ${why}.` });
  if (rows.some(({ status }) => status !== 'complete')) return noWinner('not every run is complete');
  const mostPassed = Math.max(...rows.map(({ pass_rate }) => pass_rate ?? 0));
  if (mostPassed === 0) return noWinner('no prompt passed in any run');
  // A saving never makes up for a failing prompt.
  const passing = rows.filter(({ pass_rate }) => pass_rate === mostPassed);
  const best = Math.max(...passing.map(({ score }) => score ?? 0));
  const basis = rows.every(({ cost_usd }) => cost_usd) ? 'cost_usd' : 'total_tokens';
  const price = (row: LoadingRow): number => row[basis] ?? 0;
  const level = passing.filter(({ score }) => tidy(best - (score ?? 0)) < SCORE_STEP);
  const [first, next] = level.sort((a, b) => price(a) - price(b)) as [LoadingRow, LoadingRow?];
  const won = (why: string): ReturnType<typeof judge> => ({
    winner: first.load,
    headline: `${first.load.replace(/^./, (letter) => letter.toUpperCase())} won: ${why}.`,
  });
  if (!next)
    return won(passing.length === 1 ? 'it passed the most prompts' : `it scored best, at ${formatScore(best)}`);
  const saving = (row: LoadingRow): number => (price(row) > 0 ? tidy(100 * (1 - price(first) / price(row))) : 0);
  const close = level.filter((row) => saving(row) <= GROWTH_STEP);
  if (close.length > 1) return noWinner(`${names(close)} scored alike, within ${GROWTH_STEP}% of each other in cost`);
  const less = basis === 'cost_usd' ? 'lower cost' : 'fewer tokens';
  return won(`it scored as well as ${next.load}, with ${Math.floor(saving(next))}% ${less}`);
}

/** Null unless the runs that were started together tried at least two ways. */
export function compareLoading(group: readonly RunListing[]): LoadingComparison | null {
  const main = group.find(({ variant, purpose }) => variant === null && purpose === 'benchmark');
  if (!main) return null;
  const rows = LOADS.flatMap((load): LoadingRow[] => {
    const run = runWith(load, main, group);
    if (!run) return [];
    const { id: run_id, status, score, pass_rate, total_tokens, cost_usd } = run;
    return [{ load, run_id, status, score, pass_rate, total_tokens, cost_usd }];
  });
  const connectors = Object.keys(main.connector_loads);
  return rows.length < 2 || connectors.length === 0 ? null : { connectors, ...judge(rows), rows };
}

/** The newest comparison in which a server took part. */
export interface ServerLoading extends LoadingComparison {
  /** Those of `connectors` that no newer comparison covers. */
  servers: string[];
  run: Pick<RunListing, 'id' | 'name' | 'created_at'>;
}
