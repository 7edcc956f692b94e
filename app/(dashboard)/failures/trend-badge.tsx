import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { Trend } from '@/core/failures/trend';

const LOOKS: Record<Trend, { label: string; tone: Tone; meaning: string }> = {
  new: { label: 'New', tone: 'warn', meaning: "First seen in the team's latest days of traffic" },
  growing: { label: 'Growing', tone: 'bad', meaning: "In a larger share of the team's latest traffic than before" },
  steady: { label: 'Steady', tone: 'neutral', meaning: 'Neither clearly growing nor stopped' },
  stopped: {
    label: 'Stopped',
    tone: 'good',
    meaning: 'It has not come back, despite enough traffic since',
  },
};

/** Renders nothing where there are too few sessions to tell. */
export function TrendBadge({ trend }: { trend: Trend | null }): ReactNode {
  if (!trend) return null;
  const { label, tone, meaning } = LOOKS[trend];
  return (
    <Badge tone={tone} title={meaning}>
      {label}
    </Badge>
  );
}
