import type { HistoryPoint } from './history';
import { ROUNDING } from './summarize-run';

export interface TradeOff extends HistoryPoint {
  /** In dollars or tokens, by the basis. */
  price: number;
}

export interface TradeOffs {
  /** Tokens stand in for cost where no run is priced. */
  basis: 'cost_usd' | 'tokens';
  points: TradeOff[];
  /** Cheapest first: the runs that no other beats without costing more. Of equals, the newest. */
  best: TradeOff[];
  /** Complete runs with no price on this basis, or with another number of prompts than the newest. */
  left_out: number;
}

/** `history` is oldest first. An unfinished run is left out, since its score covers only some prompts. */
export function tradeOffs(history: HistoryPoint[]): TradeOffs {
  const complete = history.filter((point) => point.complete);
  // A run of fewer prompts would look like a bargain.
  const alike = complete.filter((point) => point.prompts === complete.at(-1)?.prompts);
  const basis = alike.some((point) => point.cost_usd !== null) ? 'cost_usd' : 'tokens';
  const points = alike.flatMap((point) => (point[basis] === null ? [] : { ...point, price: point[basis] }));
  const best: TradeOff[] = [];
  for (const point of points.toReversed().sort((a, b) => a.price - b.price || b.score - a.score)) {
    if (point.score > (best.at(-1)?.score ?? -1) + ROUNDING) best.push(point);
  }
  return { basis, points, best, left_out: complete.length - points.length };
}
