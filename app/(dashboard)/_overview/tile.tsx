import { createSerializer } from 'nuqs/server';
import type { ReactNode } from 'react';
import { dependsOnZone, type RangeParams, rangeParams } from '@/components/filters/range-params';
import { Stat } from '@/components/ui/figures';
import { TextLink } from '@/components/ui/text-link';
import { StatusIcon } from '@/components/ui/tone';
import type { Actor } from '@/core/access/actor';
import type { RangePreset } from '@/core/time/time-range';

/** What each part of the overview is rendered for. */
export interface Scope {
  actor: Actor;
  range: RangePreset;
  /** The zone whose days the range goes by. */
  tz: string;
}

/** The range as the pages behind the overview take it in their address. */
export function rangeOf({ range, tz }: Pick<Scope, 'range' | 'tz'>): RangeParams {
  return { range, from: null, to: null, tz: dependsOnZone({ range }) ? tz : null };
}

export const rangeHref: (path: string, range: RangeParams) => string = createSerializer(rangeParams);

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
