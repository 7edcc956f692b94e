import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import { isGoing, type LoopListing, type LoopStatus } from '@/core/loops/loop';
import { STOP_LABELS } from '@/core/loops/wording';

const LOOKS: Record<LoopStatus, { label: string; tone: Tone }> = {
  queued: { label: 'Queued', tone: 'neutral' },
  running: { label: 'Running', tone: 'accent' },
  interrupted: { label: 'Interrupted', tone: 'warn' },
  failed: { label: 'Failed', tone: 'bad' },
  finished: { label: 'Finished', tone: 'neutral' },
};

export function LoopBadge({ loop: { status, stop_reason } }: { loop: LoopListing }): ReactNode {
  const { label, tone } = LOOKS[status];
  const stop = status === 'finished' ? stop_reason : null;
  return (
    <Badge tone={stop === 'target' ? 'good' : tone} icon={isGoing(status) && <LoaderCircle className="animate-spin" />}>
      {stop ? STOP_LABELS[stop] : label}
    </Badge>
  );
}
