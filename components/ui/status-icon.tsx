import clsx from 'clsx';
import type { ReactNode } from 'react';
import { TONE_ICON, TONE_TEXT, type Tone } from './tone';

export function StatusIcon({ tone, label, className }: { tone: Tone; label: string; className?: string }): ReactNode {
  const Icon = TONE_ICON[tone];
  return <Icon role="img" aria-label={label} className={clsx(TONE_TEXT[tone], className)} />;
}
