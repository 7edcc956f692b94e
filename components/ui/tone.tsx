import clsx from 'clsx';
import { CircleAlert, CircleCheck, CircleX, Info, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

export const TONE_TEXT: Record<Tone, string> = {
  neutral: 'text-muted',
  accent: 'text-accent',
  good: 'text-good',
  warn: 'text-warn',
  bad: 'text-bad',
};

export const TONE_FILL: Record<Tone, string> = {
  neutral: 'bg-hover',
  accent: 'bg-accent-soft',
  good: 'bg-good-soft',
  warn: 'bg-warn-soft',
  bad: 'bg-bad-soft',
};

/** A shape for each tone, so that colour is never the only signal. */
export const TONE_ICON: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warn: CircleAlert,
  bad: CircleX,
};

export function StatusIcon({ tone, label, className }: { tone: Tone; label: string; className?: string }): ReactNode {
  const Icon = TONE_ICON[tone];
  return <Icon role="img" aria-label={label} className={clsx(TONE_TEXT[tone], className)} />;
}
