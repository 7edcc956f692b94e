import { known, mean, sum } from '@/core/arithmetic';
import { bothSides, type Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import type { SideTotals, UsageChange } from './comparison';
import { type PromptPair, testedPairs } from './pair-trials';
import { pairedTest } from './paired-test';
import { ALPHA, GROWTH_STEP, tidy } from './thresholds';

type Measure = 'total_tokens' | 'cost_usd' | 'uncached_cost_usd';
type Amounts = Array<Sides<number>>;

type Pairs = ReadonlyArray<Sides<TrialResult[]>>;

function someTrial(pairs: Pairs, test: (trial: TrialResult) => boolean): boolean {
  return pairs.some(({ baseline, candidate }) => baseline.some(test) || candidate.some(test));
}

/** Each prompt's mean over trials, where both runs know it. One unpriced trial leaves a cost unknown altogether. */
function amountsOf(pairs: Pairs, measure: Measure): Amounts {
  if (someTrial(pairs, (trial) => trial[measure] === null && trial.total_tokens !== null)) return [];
  return pairs.flatMap((pair) => {
    const { baseline, candidate } = bothSides((side) => mean(known(pair[side].map((trial) => trial[measure]))));
    return baseline === null || candidate === null ? [] : { baseline, candidate };
  });
}

function totalsOf(amounts: Amounts): Sides<number | null> {
  return bothSides((side) => (amounts.length > 0 ? sum(amounts.map((amount) => amount[side])) : null));
}

function growthOf(amounts: Amounts): number | null {
  const { baseline, candidate } = totalsOf(amounts);
  return baseline && candidate !== null ? tidy((100 * (candidate - baseline)) / baseline) : null;
}

/** Each pair counts by its own rate of change, or the long prompts would drown out the short ones. */
function pValueOf(amounts: Amounts): number | null {
  const growth = growthOf(amounts);
  if (growth === null) return null;
  const rates = amounts.map(({ baseline, candidate }) => tidy((candidate - baseline) / (candidate + baseline || 1)));
  // Many small savings are no evidence for a growth that one long prompt makes, nor the other way round.
  return sum(rates) * growth < 0 ? 1 : pairedTest(rates).p;
}

export type UsageTotals = Sides<Pick<SideTotals, 'tokens' | 'cost_usd' | 'uncached_cost_usd'>>;

/** Where no cache was used, what was paid is the uncached cost, also for a model whose lines bring their own. */
export function usageChange(pairs: PromptPair[], cacheUsed: boolean): { usage: UsageChange; totals: UsageTotals } {
  const uncachedMeasure = cacheUsed ? 'uncached_cost_usd' : 'cost_usd';
  const tokens = amountsOf(pairs, 'total_tokens');
  const billed = amountsOf(pairs, 'cost_usd');
  const uncached = amountsOf(pairs, uncachedMeasure);
  const cost_delta_pct = growthOf(uncached);
  const growth_pct = cost_delta_pct ?? growthOf(tokens);

  // Without a cache, a cost that departs from the price list came with the line, and owes nothing to its token counts.
  const hasOwnCost = (trial: TrialResult): boolean =>
    cost_delta_pct !== null && !cacheUsed && trial.cost_usd !== trial.uncached_cost_usd;
  const isReported = (trial: TrialResult): boolean => !trial.usage_estimated || hasOwnCost(trial);
  const reportedPairs = testedPairs(pairs).map((pair) => bothSides((side) => pair[side].filter(isReported)));
  const reported = amountsOf(reportedPairs, cost_delta_pct === null ? 'total_tokens' : uncachedMeasure);
  const growth_p = pValueOf(reported);
  const moved = Math.abs(growth_pct ?? 0) > GROWTH_STEP;
  const estimate_only = moved && Math.sign(growth_pct ?? 0) * (growthOf(reported) ?? 0) <= GROWTH_STEP;
  return {
    usage: {
      token_delta_pct: growthOf(tokens),
      cost_delta_pct,
      billed_delta_pct: growthOf(billed),
      growth_pct,
      growth_basis: cost_delta_pct === null ? 'tokens' : 'cost',
      growth_p,
      growth_established: moved && !estimate_only && (growth_p ?? 1) < ALPHA,
      usage_estimated: someTrial(pairs, (trial) => trial.usage_estimated),
      estimate_only,
    },
    totals: bothSides((side) => ({
      tokens: totalsOf(tokens)[side],
      cost_usd: totalsOf(billed)[side],
      uncached_cost_usd: totalsOf(uncached)[side],
    })),
  };
}
