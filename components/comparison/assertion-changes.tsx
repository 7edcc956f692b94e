import type { ReactNode } from 'react';
import { OutcomeMark } from '@/components/run/outcome-mark';
import { LongText } from '@/components/text/long-text';
import { type AssertionComparison, SIDES } from '@/core/comparison/comparison';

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
            {assertion.expected !== null && (
              <LongText text={`Expected: ${assertion.expected}`} className="text-muted" />
            )}
            {assertion.actual !== null && <LongText text={`Actual: ${assertion.actual}`} className="text-muted" />}
          </div>
        </li>
      ))}
    </ul>
  );
}
