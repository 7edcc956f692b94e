import { known, sum } from '@/core/arithmetic';
import { formatUsd } from '@/core/format/money';
import { capUsed } from './spend';

/** One part of an estimate, such as one run or the judge. */
export interface CostPart {
  label: string;
  count: number;
  unit: 'trial' | 'call';
  /** Null where there is nothing to go by. */
  tokens: number | null;
  /** Null where the tokens are unknown, or the model has no price. */
  usd: number | null;
  /** Why the cost is unknown, or rougher than usual. */
  note: string | null;
}

/** What some work is expected to cost, and the spending cap to suggest for it. */
export interface Estimate {
  parts: CostPart[];
  /** Costs that depend on the outcome, and whatever else the parts do not say. */
  notes: string[];
  /** Null for none. */
  cap_usd: number | null;
  /** What already counts against that cap. */
  spent_usd: number;
}

/** Null unless every part is known. */
export function totalUsd(parts: readonly CostPart[]): number | null {
  const amounts = known(parts.map(({ usd }) => usd));
  return amounts.length === parts.length ? sum(amounts) : null;
}

/** How much of a cap the parts are known to need. Those without a price count by their tokens. */
export function capNeeded(parts: readonly CostPart[]): number {
  return sum(parts.map(({ usd, tokens }) => usd ?? capUsed({ spent_usd: null, unpriced_tokens: tokens ?? 0 })));
}

/** `about $0.0594`, `$0.0054, plus an unknown amount` or `unknown`. */
export function describeCost(parts: readonly CostPart[]): string {
  const amounts = known(parts.map(({ usd }) => usd));
  if (amounts.length === parts.length) return parts.length === 0 ? 'nothing' : `about ${formatUsd(sum(amounts))}`;
  return sum(amounts) > 0 ? `${formatUsd(sum(amounts))}, plus an unknown amount` : 'unknown';
}

/**
 * The cap to offer for work that goes on under `cap`, of which `spent` is gone. One that would stop it again is raised
 * to leave room for twice the estimate, or for as much again where that is unknown.
 */
export function capToOffer(parts: readonly CostPart[], cap: number | null, spent: number): number | null {
  const needed = capNeeded(parts);
  if (cap === null || (cap > spent && cap - spent >= needed)) return cap;
  const isKnown = parts.length > 0 && parts.every(({ tokens }) => tokens !== null);
  return Math.ceil(100 * (spent + Math.max(2 * needed, isKnown ? 0.001 : cap))) / 100;
}
