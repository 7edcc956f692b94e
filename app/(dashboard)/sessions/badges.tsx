import {
  Ban,
  BookText,
  FoldVertical,
  Hand,
  type LucideIcon,
  MessageSquareWarning,
  Repeat,
  TimerOff,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import { formatCount } from '@/core/format/number';
import type { SignalKind } from '@/core/sessions/session';
import { SIGNAL_LABELS } from '@/core/sessions/wording';

/** Those that say that the work went wrong have a colour; those that only cost tokens have none. */
const LOOKS: Record<SignalKind, { tone: Tone; Icon: LucideIcon }> = {
  corrected: { tone: 'bad', Icon: MessageSquareWarning },
  interrupted: { tone: 'warn', Icon: Hand },
  declined: { tone: 'warn', Icon: Ban },
  stuck: { tone: 'bad', Icon: Repeat },
  compacted: { tone: 'neutral', Icon: FoldVertical },
  cache_expired: { tone: 'neutral', Icon: TimerOff },
};

export function SignalBadge({ kind, count = 1 }: { kind: SignalKind; count?: number }): ReactNode {
  const { tone, Icon } = LOOKS[kind];
  return (
    <Badge tone={tone} icon={<Icon />}>
      {SIGNAL_LABELS[kind]}
      {count > 1 && ` ${formatCount(count)}`}
    </Badge>
  );
}

export function SkillBadge({ name }: { name: string }): ReactNode {
  return (
    <Badge tone="accent" icon={<BookText />} title={`Skill ${name}`} className="max-w-64 [&_svg]:shrink-0">
      <span className="truncate">{name}</span>
    </Badge>
  );
}
