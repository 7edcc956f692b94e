import { groupBy } from '@/core/group-by';
import { mostlyPassed, type PassCount } from '@/core/runs/pass-count';
import { bothSides, type Sides } from '@/core/runs/sides';
import type { Flip, FlipOutcome, FreshTrial, PromptComparison } from './comparison';
import { ALPHA } from './thresholds';

/**
 * A round is one fresh trial on each version, and multiplies the evidence that a flip is real: by REPEAT if the flip
 * shows again, by TIE if both trials end alike, and by 0 if it shows the other way round. Between like versions a repeat
 * and a reversal each have a chance of at most 1/4, and 3.5 / 4 + 0.25 / 2 = 1, so the evidence is not expected to grow.
 * It therefore reaches x with a chance of at most 1 / x, however often it is looked at.
 */
const REPEAT = 3.5;
const TIE = 0.25;

/** A prompt is given up as flaky at this many ties, or once they lead the repeats by TIE_LEAD. */
const MOST_TIES = 3;
const TIE_LEAD = 2;

/** The rounds that confirm a lone flip, or flips that all show again every time. */
export const FEWEST_ROUNDS = Math.ceil(Math.log(2 / ALPHA) / Math.log(REPEAT));

export type FlippedPrompt = Pick<PromptComparison, 'id' | 'flip'>;

interface FlipEvidence {
  id: string;
  evidence: number;
  is_flaky: boolean;
}

function weighFlip(id: string, flip: Flip, trials: FreshTrial[]): FlipEvidence {
  const { baseline, candidate } = bothSides((side) => trials.filter((trial) => trial.side === side));
  const rounds = baseline.slice(0, candidate.length);
  const differing = rounds.filter(({ passed }, round) => passed !== candidate[round]?.passed);
  const ties = rounds.length - differing.length;
  const reversed = differing.some(({ passed }) => passed === (flip === 'newly_passing'));
  return {
    id,
    evidence: reversed ? 0 : REPEAT ** differing.length * TIE ** ties,
    is_flaky: reversed || ties >= MOST_TIES || ties - differing.length >= TIE_LEAD,
  };
}

/**
 * The e-value form of the Benjamini–Hochberg procedure: the more prompts flipped, the more evidence one of them needs,
 * and the less if many show it together. Between like versions, it confirms any at all with a chance under ALPHA / 2.
 */
function countConfirmed(strongestFirst: FlipEvidence[]): number {
  const needed = strongestFirst.length / (ALPHA / 2);
  return strongestFirst.findLastIndex(({ evidence }, index) => evidence * (index + 1) >= needed) + 1;
}

/** What fresh trials have settled, by prompt id. A flip that is missing needs more of them. */
export function judgeFlips(prompts: readonly FlippedPrompt[], fresh: readonly FreshTrial[]): Map<string, FlipOutcome> {
  const trialsOf = groupBy(fresh, (trial) => trial.prompt_id);
  const outcomes = new Map<string, FlipOutcome>();
  // Each direction is judged alone, so that confirming the gains later cannot undo a confirmed regression.
  for (const [flip, flipped] of groupBy(prompts, (prompt) => prompt.flip)) {
    if (flip === null) continue;
    const weighed = flipped
      .map(({ id }) => weighFlip(id, flip, trialsOf.get(id) ?? []))
      .sort((a, b) => b.evidence - a.evidence);
    const confirmed = countConfirmed(weighed);
    for (const [rank, { id, is_flaky }] of weighed.entries()) {
      if (rank < confirmed) outcomes.set(id, flip === 'newly_failing' ? 'broken' : 'fixed');
      else if (is_flaky) outcomes.set(id, 'flaky');
    }
  }
  return outcomes;
}

export function flipOf({ baseline, candidate }: Sides<PassCount>): Flip | null {
  if (mostlyPassed(baseline) === mostlyPassed(candidate)) return null;
  return mostlyPassed(baseline) ? 'newly_failing' : 'newly_passing';
}
