import { CircleHelp, Equal, type LucideIcon, Scale, TrendingDown, TrendingUp, Wallet } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import { VERDICTS, type Verdict } from '@/core/comparisons/comparison';
import { VERDICT_NAMES } from '@/core/comparisons/wording';

export const VERDICT_LOOKS: Record<Verdict, { tone: Tone; Icon: LucideIcon }> = {
  regressed: { tone: 'bad', Icon: TrendingDown },
  cost_regression: { tone: 'bad', Icon: Wallet },
  acceptable: { tone: 'accent', Icon: Scale },
  improved: { tone: 'good', Icon: TrendingUp },
  unchanged: { tone: 'neutral', Icon: Equal },
  inconclusive: { tone: 'warn', Icon: CircleHelp },
};

/** Renders nothing without a verdict. */
export function VerdictBadge({ verdict, title }: { verdict: string | null | undefined; title?: string }): ReactNode {
  const known = VERDICTS.find((name) => name === verdict);
  if (!known) return null;
  const { tone, Icon } = VERDICT_LOOKS[known];
  return (
    <Badge tone={tone} icon={<Icon />} title={title}>
      {VERDICT_NAMES[known]}
    </Badge>
  );
}
