import { sum } from '@/core/arithmetic';
import { formatCount, formatDelta, formatRatio, formatScore, formatShare, plural } from '@/core/format/number';
import { mostlyPassed } from '@/core/runs/pass-count';
import { bothSides } from '@/core/runs/sides';
import type { Comparison, PromptChange, TrialComparison, Verdict } from './comparison';
import { GROWTH_STEP, SCORE_STEP } from './thresholds';
import { type Measurements, steadyPoints } from './verdict';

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

function scorePhrase({ score_delta, timing_only, prompts }: Measurements): string {
  const points = score_delta ?? 0;
  if (Math.abs(points) < SCORE_STEP) return 'the score held';
  const move = `the score ${points > 0 ? 'rose' : 'fell'} ${formatScore(Math.abs(points))} points`;
  if (timing_only) return `${move} through tool durations alone`;
  const isBroken = points < 0 && prompts.some(({ change }) => change === 'broken');
  if (isBroken || Math.sign(points) * steadyPoints(prompts) >= SCORE_STEP) return move;
  const isTimed = prompts.some((prompt) => prompt.change !== 'flaky' && prompt.score_delta !== prompt.untimed_delta);
  return `${move} through flaky prompts${isTimed ? ' and tool durations' : ''} alone`;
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

function joined(phrases: Array<string | null>): string {
  const said = phrases.filter((phrase) => phrase !== null);
  return said.length > 1 ? `${said.slice(0, -1).join(', ')} and ${said.at(-1)}` : said.join('');
}

function reasonFor(verdict: Verdict, facts: Measurements): string {
  const score = scorePhrase(facts);
  const growth = growthPhrase(facts);
  const fixed = flipPhrase(facts, 'fixed', 'is confirmed fixed', 'are confirmed fixed');
  const gain = (facts.score_delta ?? 0) <= -SCORE_STEP ? `${fixed}, although ${score}` : null;
  switch (verdict) {
    case 'regressed': {
      const broken = flipPhrase(facts, 'broken', 'is confirmed broken', 'are confirmed broken');
      return (facts.score_delta ?? 0) <= -SCORE_STEP ? joined([broken, score]) : `${broken}, although ${score}`;
    }
    case 'cost_regression':
      return `${growth} while ${score}${(facts.score_delta ?? 0) >= SCORE_STEP ? ', too little for the price' : ''}`;
    case 'acceptable':
      return gain ? `${gain}, and ${growth}` : `${joined([fixed, score])}, but ${growth}`;
    case 'improved':
      return gain ? [gain, growth].filter(Boolean).join(', and ') : joined([fixed, score, growth]);
    case 'unchanged': {
      const held = facts.growth_pct === null ? 'the score' : `the score and ${facts.growth_basis}`;
      const failing = facts.prompts.filter(({ candidate }) => !mostlyPassed(candidate)).length;
      const still = `, but ${formatCount(failing)} of ${plural(facts.prompts.length, 'prompt')} failed on both sides`;
      return `no prompt changed its result, and ${held} held${failing > 0 ? still : ''}`;
    }
    case 'inconclusive':
      return joined([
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

type Judged = Measurements & Pick<TrialComparison, 'verdict'>;

/** Of the changes that the verdict rests on, the one that fresh trials confirmed. */
function confirmedChange({ verdict, prompts }: Judged): PromptChange | null {
  const change =
    verdict === 'regressed' ? 'broken' : verdict === 'improved' || verdict === 'acceptable' ? 'fixed' : null;
  return prompts.some((prompt) => prompt.change === change) ? change : null;
}

/**
 * The paired test of the score, where it is worth showing. It is not with too few prompts for it to say anything, nor
 * where fresh trials decided what it is blind to.
 */
export function scoreTestOf(facts: Judged): { interval: [number, number]; p: number } | null {
  const { score_interval: interval, score_p: p, score_established } = facts;
  if (interval === null || p === null || interval[1] - interval[0] >= 200) return null;
  return confirmedChange(facts) && !score_established ? null : { interval, p };
}

function freshPhrase({ prompts }: Judged, change: PromptChange): string {
  const confirmed = prompts.filter((prompt) => prompt.change === change);
  const { baseline, candidate } = bothSides((side) =>
    (['passed', 'trials'] as const)
      .map((key) => formatCount(sum(confirmed.map(({ fresh }) => fresh?.[side][key] ?? 0))))
      .join(' of '),
  );
  const which = confirmed.length === 1 ? `${change} prompt` : plural(confirmed.length, `${change} prompt`);
  return `fresh trials: the ${which} passed ${baseline} on the baseline and ${candidate} on the candidate`;
}

/** What established the verdict. */
export function evidenceOf(facts: Judged): string | null {
  const { verdict, score_delta, score_established, growth_established, growth_pct, growth_basis, growth_p } = facts;
  if (verdict === 'inconclusive' || verdict === 'unchanged') return null;
  const change = confirmedChange(facts);
  const test = scoreTestOf(facts);
  const byScore =
    score_established && verdict !== 'cost_regression' && (score_delta ?? 0) < 0 === (verdict === 'regressed');
  const byGrowth =
    growth_established && (verdict === 'cost_regression' || (verdict === 'improved' && (growth_pct ?? 0) < 0));
  const grounds = [
    change && freshPhrase(facts, change),
    byScore &&
      test &&
      `the paired test of the score (95% interval ${test.interval.map(formatDelta).join(' to ')}; ${formatP(test.p)})`,
    byGrowth && `the paired test of ${growth_basis} (${formatP(growth_p ?? 1)})`,
  ];
  return `Decided by ${grounds.filter(Boolean).join(', and by ')}.`;
}
