import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { PromptChange } from '@/core/comparisons/comparison';
import { CHANGE_NAMES } from '@/core/comparisons/wording';

/** Red and green are kept for what fresh trials have confirmed. */
const TONES: Record<PromptChange, Tone> = {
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
    <Badge tone={TONES[change]}>
      <span className="first-letter:uppercase">{CHANGE_NAMES[change]}</span>
    </Badge>
  );
}
