import type { ReactNode } from 'react';
import { VerifierOutput } from '@/components/capture/assertion-list';
import { OutcomeMark } from '@/components/run/outcome-mark';
import { LongText } from '@/components/text/long-text';
import { Badge } from '@/components/ui/badge';
import { StatusIcon, type Tone } from '@/components/ui/tone';
import type { AssertionComparison, PromptChange, PromptComparison } from '@/core/comparisons/comparison';
import { CHANGE_NAMES } from '@/core/comparisons/wording';
import { formatCount } from '@/core/format/number';
import { SIDES } from '@/core/runs/sides';
import { excerpt } from '@/core/text';

/** Red and green are kept for what fresh trials have confirmed. */
const CHANGE_TONES: Record<PromptChange, Tone> = {
  broken: 'bad',
  newly_failing: 'warn',
  worse: 'neutral',
  flaky: 'warn',
  fixed: 'good',
  newly_passing: 'accent',
  better: 'neutral',
  unchanged: 'neutral',
};

export function ChangeBadge({ change }: { change: PromptChange }): ReactNode {
  return (
    <Badge tone={CHANGE_TONES[change]}>
      <span className="first-letter:uppercase">{CHANGE_NAMES[change]}</span>
    </Badge>
  );
}

const MOST_NAMED = 4;

const TONES: Record<AssertionComparison['change'], Tone> = {
  newly_failing: 'bad',
  worse: 'warn',
  newly_passing: 'good',
  better: 'good',
  added: 'neutral',
  removed: 'neutral',
  unchanged: 'neutral',
};

/** The assertions that changed, by name alone. */
export function ChangedAssertions({ prompt }: { prompt: PromptComparison }): ReactNode {
  const changed = prompt.assertions.filter(({ change }) => change !== 'unchanged');
  return (
    <p className="flex flex-wrap gap-x-4 text-xs/5 empty:hidden">
      {changed.slice(0, MOST_NAMED).map(({ label, change }, index) => (
        <span key={index} title={change.replace('_', ' ')} className="flex min-w-0 items-center gap-1">
          <StatusIcon tone={TONES[change]} label={change.replace('_', ' ')} className="size-3.5" />
          <code className="truncate">{excerpt(label, 80)}</code>
        </span>
      ))}
      {changed.length > MOST_NAMED && (
        <span className="text-muted">and {formatCount(changed.length - MOST_NAMED)} more</span>
      )}
    </p>
  );
}

function Evidence({
  assertion: { label, expected, actual, candidate },
}: {
  assertion: AssertionComparison;
}): ReactNode {
  const side = candidate && candidate.passed < candidate.trials ? 'candidate' : 'baseline';
  return (
    <div className="text-muted">
      {expected !== null && <LongText text={`Expected: ${expected}`} />}
      {actual !== null &&
        (label.startsWith('command:') ? (
          <VerifierOutput actual={`Actual, in the ${side}: ${actual}`} />
        ) : (
          <LongText text={`Actual, in the ${side}: ${actual}`} />
        ))}
    </div>
  );
}

/** Each assertion's outcome in the baseline and in the candidate, with what a failing trial saw. */
export function AssertionChanges({ assertions }: { assertions: AssertionComparison[] }): ReactNode {
  return (
    <ul aria-label="Assertions" className="flex flex-col gap-1.5 empty:hidden">
      {assertions.map((assertion, index) => (
        <li key={index} className="flex items-start gap-1">
          {SIDES.map((side) => {
            const tally = assertion[side];
            return (
              <span key={side} className="flex items-center gap-1 text-muted">
                {side === 'candidate' && '→'}
                {tally ? <OutcomeMark tally={tally} /> : <span className="w-7 text-center text-xs/6">none</span>}
              </span>
            );
          })}
          <div className="ml-1.5 min-w-0 flex-1 pt-0.5 text-xs/5">
            <LongText text={assertion.label} className="font-mono font-medium" />
            <Evidence assertion={assertion} />
          </div>
        </li>
      ))}
    </ul>
  );
}
