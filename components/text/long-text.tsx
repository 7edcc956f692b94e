'use client';

import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { Button, ShowMore } from '@/components/ui/button';
import { plural } from '@/core/format/number';

const FIRST_CHARACTERS = 1500;
const FIRST_LINES = 24;
const LINE_LENGTH = 100;
const STEP = 50_000;

function openingLength(text: string, lines: number): number {
  const characters = Math.min(FIRST_CHARACTERS, lines * LINE_LENGTH);
  const opening = text.slice(0, characters).split('\n', lines).join('\n').length;
  // Hiding a line or two behind a button saves nothing.
  return text.length - opening < 200 ? text.length : opening;
}

interface LongTextProps {
  text: string;
  /** About how many show at first. */
  lines?: number;
  className?: string;
}

/** Text of any size, as text: it shows its start and grows by steps, so megabytes never reach the layout at once. */
export function LongText({ text, lines = FIRST_LINES, className }: LongTextProps): ReactNode {
  const [steps, setSteps] = useState(0);
  const shown = steps === 0 ? openingLength(text, lines) : steps * STEP;
  const left = text.length - shown;
  return (
    <div className="min-w-0">
      <div className={clsx('whitespace-pre-wrap wrap-anywhere', className)}>
        {left > 0 ? `${text.slice(0, shown).toWellFormed()}…` : text}
      </div>
      {(left > 0 || steps > 0) && (
        <div className="mt-1 -ml-2 flex flex-wrap font-sans">
          {left > 0 && <ShowMore left={plural(left, 'character')} onClick={() => setSteps(steps + 1)} />}
          {steps > 0 && (
            <Button variant="ghost" size="sm" onClick={() => setSteps(0)}>
              Show less
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
