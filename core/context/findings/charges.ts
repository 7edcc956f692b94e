import { sum } from '@/core/arithmetic';
import { groupBy } from '@/core/group-by';
import type { Finding } from './finding';

/** What the summaries of `cache_expiry` and `long_context` tell of a call. */
export interface ChargeDetails {
  pause_ms?: number;
  input_tokens?: number;
  /** Scaled up as `usd` is. */
  surcharge_usd?: number;
  /** How many sessions its own stands for. */
  session_weight?: number;
}

/** What a finding takes up of one call, or of a few of one session, scaled up to the calls that they stand for. */
export interface Charge extends ChargeDetails {
  time: number;
  session: string;
  project: string | null;
  priced: boolean;
  calls: number;
  tokens: number;
  usd: number;
  /** What it cost that session itself, not scaled up. */
  session_usd: number;
}

/** A finding over all time, with the charges, oldest first, from which its figures for any later start are added up. */
export interface ChargedFinding extends Finding {
  charges: Charge[];
}

type Totals = Pick<Finding, 'project' | 'tokens' | 'spent_usd' | 'calls' | 'unpriced_calls' | 'sessions'>;

const SESSIONS = 3;

/** The figures of a finding that go by the range. There must be a charge. */
export function totalsOf(charges: Charge[]): Totals {
  const calls = sum(charges.map((each) => each.calls));
  const project = charges[0]?.project ?? null;
  return {
    project: charges.every((each) => each.project === project) ? project : null,
    tokens: Math.round(sum(charges.map(({ tokens }) => tokens)) / calls),
    spent_usd: charges.some(({ priced }) => priced) ? sum(charges.map(({ usd }) => usd)) : null,
    calls: Math.round(calls),
    unpriced_calls: Math.round(sum(charges.map((each) => (each.priced ? 0 : each.calls)))),
    sessions: [...groupBy(charges, ({ session }) => session)]
      .map(([session, own]) => ({ session, spent_usd: sum(own.map(({ session_usd }) => session_usd)) }))
      .filter((each) => each.spent_usd > 0)
      .sort((a, b) => b.spent_usd - a.spent_usd)
      .slice(0, SESSIONS),
  };
}
