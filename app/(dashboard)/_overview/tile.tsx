import type { ReactNode } from 'react';
import { Stat } from '@/components/ui/stat';
import { StatusIcon } from '@/components/ui/status-icon';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import type { RangePreset } from '@/core/format/time-range';

/** What each part of the overview is rendered for. */
export interface Scope {
  actor: Actor;
  range: RangePreset;
}

interface TileProps {
  label: string;
  href: string;
  /** Marks a figure that asks for action. */
  urgency?: 'bad' | 'warn' | false;
  hint: string;
  children: string;
}

/** One answer to "what needs me today". The whole tile opens what is behind it. */
export function Tile({ label, href, urgency, hint, children }: TileProps): ReactNode {
  const value = (
    <TextLink
      href={href}
      className="flex items-center gap-1.5 outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent hover:after:bg-ink/3 focus-visible:after:outline-2"
    >
      <span className="sr-only">{label}: </span>
      {children}
      {urgency && <StatusIcon tone={urgency} label="Needs attention" />}
    </TextLink>
  );
  return <Stat label={label} value={value} hint={hint} />;
}
