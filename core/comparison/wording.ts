import { formatCount, formatRatio, formatScore, formatShare, plural } from '@/core/format/number';
import { type Comparison, isUnconfirmed, type PromptChange, type Verdict } from './comparison';
import { mostlyPassed } from './tally';
import { GROWTH_STEP, SCORE_STEP } from './thresholds';
import type { Measurements } from './verdict';

export const VERDICT_NAMES: Record<Verdict, string> = {
  regressed: 'Regressed',
  cost_regression: 'Cost regression',
  acceptable: 'Acceptable',
  improved: 'Improved',
  unchanged: 'Unchanged',
  inconclusive: 'Inconclusive',
};

export const CHANGE_NAMES: Record<PromptChange, string> = {
  broken: 'broken',
  newly_failing: 'newly failing (unconfirmed)',
  worse: 'worse',
  flaky: 'flaky',
  fixed: 'fixed',
  newly_passing: 'newly passing (unconfirmed)',
  better: 'better',
  unchanged: 'unchanged',
};

const LEANINGS: Record<Verdict, string> = {
  regressed: 'a regression',
  cost_regression: 'a cost regression',
  acceptable: 'an acceptable gain',
  improved: 'an improvement',
  unchanged: 'no change',
  inconclusive: 'neither side',
};

/** Null where tokens grew by under 1%, since dividing by that little gives a figure that means nothing. */
export function shownEfficiency({
  efficiency,
  token_delta_pct,
}: Pick<Comparison, 'efficiency' | 'token_delta_pct'>): string | null {
  return efficiency === null || (token_delta_pct ?? 0) < 1 ? null : formatRatio(efficiency);
}

export function formatP(p: number): string {
  if (p < 0.001) return 'p < 0.001';
  return `p = ${p < 0.1 ? p.toFixed(3) : formatRatio(p)}`;
}

function scorePhrase({ score_delta, timing_only }: Measurements): string {
  const points = score_delta ?? 0;
  if (Math.abs(points) < SCORE_STEP) return 'the score held';
  const move = `the score ${points > 0 ? 'rose' : 'fell'} ${formatScore(Math.abs(points))} points`;
  return timing_only ? `${move} through tool durations alone` : move;
}

function growthPhrase({ growth_pct, growth_basis, estimate_only }: Measurements): string | null {
  if (growth_pct === null || Math.abs(growth_pct) < GROWTH_STEP) return null;
  const move = `${growth_basis} ${growth_pct > 0 ? 'rose' : 'fell'} ${formatShare(Math.abs(growth_pct) / 100)}`;
  return estimate_only ? `${move} by estimated usage alone` : move;
}

function flipPhrase({ prompts }: Measurements, change: PromptChange, one: string, many: string = one): string | null {
  const count = prompts.filter((prompt) => prompt.change === change).length;
  return count > 0 ? plural(count, `prompt ${one}`, `prompts ${many}`) : null;
}

function listed(phrases: Array<string | null>): string {
  const said = phrases.filter((phrase) => phrase !== null);
  return said.length > 1 ? `${said.slice(0, -1).join(', ')} and ${said.at(-1)}` : said.join('');
}

function reasonFor(verdict: Verdict, facts: Measurements): string {
  const score = scorePhrase(facts);
  const growth = growthPhrase(facts);
  const fixed = flipPhrase(facts, 'fixed', 'is confirmed fixed', 'are confirmed fixed');
  switch (verdict) {
    case 'regressed': {
      const broken = flipPhrase(facts, 'broken', 'is confirmed broken', 'are confirmed broken');
      return (facts.score_delta ?? 0) <= -SCORE_STEP ? listed([broken, score]) : `${broken}, although ${score}`;
    }
    case 'cost_regression':
      return `${growth} while ${score}${(facts.score_delta ?? 0) >= SCORE_STEP ? ', too little for the price' : ''}`;
    case 'acceptable':
      return `${listed([fixed, score])}, but ${growth}`;
    case 'improved':
      return listed([fixed, score, growth]);
    case 'unchanged': {
      const held = facts.growth_pct === null ? 'the score' : `the score and ${facts.growth_basis}`;
      const failing = facts.prompts.filter(({ candidate }) => !mostlyPassed(candidate)).length;
      const still = `, but ${formatCount(failing)} of ${plural(facts.prompts.length, 'prompt')} failed on both sides`;
      return `no prompt flipped, and ${held} held${failing > 0 ? still : ''}`;
    }
    case 'inconclusive':
      return listed([
        score,
        growth,
        flipPhrase(facts, 'newly_failing', 'newly fails', 'newly fail'),
        flipPhrase(facts, 'newly_passing', 'newly passes', 'newly pass'),
        flipPhrase(facts, 'flaky', 'proved flaky'),
        fixed,
      ]);
  }
}

export function headlineOf(verdict: Verdict, leaning: Verdict | null, facts: Measurements): string {
  if (facts.prompts.length === 0) return 'Inconclusive: the two runs have no scored prompt in common.';
  const lean = leaning === null ? '' : `, leaning to ${LEANINGS[leaning]}`;
  return `${VERDICT_NAMES[verdict]}${lean}: ${reasonFor(verdict, facts)}.`;
}

/** What would settle an inconclusive comparison. */
export function adviceOf(
  { prompts, timing_only, estimate_only }: Measurements,
  trials: number,
  repeatable: boolean,
): string {
  const more = `both versions again with more trials (${trials} of each prompt)`;
  const open = repeatable ? prompts.filter(isUnconfirmed).length : 0;
  if (open > 0)
    return `This could be chance. Confirm ${plural(open, 'flipped prompt')} with fresh trials, or run ${more}.`;
  if (timing_only) return `Tool durations establish nothing. To look for a change behind them, run ${more}.`;
  if (estimate_only) return `Estimated usage establishes nothing. Have the provider report usage, and run ${more}.`;
  return `To tell a change from chance, add prompts or run ${more}.`;
}
