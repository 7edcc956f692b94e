import { createSerializer, parseAsString } from 'nuqs/server';
import type { ReactNode } from 'react';
import { SuggestFixDialog } from '@/app/(dashboard)/proposals/suggest-fix-button';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import { teamLabel } from '@/core/access/actor';
import type { SignalGroup, SignalGroups } from '@/core/failures/signal-groups';
import { reachOf, signalTitle } from '@/core/failures/wording';
import { plural } from '@/core/format/number';
import { sessionHref } from '@/core/links';
import { excerpt } from '@/core/text';
import { may } from '@/services/authorize';
import { TrendBadge } from './trend-badge';

const sessionsQuery = createSerializer({
  signal: parseAsString,
  team: parseAsString,
  user: parseAsString,
  project: parseAsString,
  skill: parseAsString,
});

function Group({ group, actor }: { group: SignalGroup; actor: Actor }): ReactNode {
  const { id, skill, team, times, last_seen, examples } = group;
  return (
    <li className="flex flex-col gap-1 px-4 py-3">
      <div className="flex items-center gap-2">
        <span className="min-w-0 font-medium wrap-anywhere">{signalTitle(group)}</span>
        <TrendBadge trend={group.trend} />
        {skill !== null && may(actor, 'change', team) && (
          <span className="ml-auto shrink-0">
            <SuggestFixDialog source={{ group: id }} title={`Suggest a fix for ${skill}`} />
          </span>
        )}
      </div>
      <p className="text-xs/5 text-muted wrap-anywhere">
        {plural(times, 'time')} in {reachOf(group) + teamLabel(team)} · last seen <Time value={last_seen} />
      </p>
      <ul className="flex flex-col gap-1 border-l-2 pl-3">
        {examples.map(({ session, capture_id, words }) => (
          <li key={`${capture_id} ${words}`} className="wrap-anywhere">
            <TextLink href={sessionHref({ session, team, at: capture_id })}>
              {words ? `“${excerpt(words, 200)}”` : `Session ${session.slice(0, 8)}`}
            </TextLink>
          </li>
        ))}
      </ul>
    </li>
  );
}

type SignalCardsProps = SignalGroups & {
  actor: Actor;
  filters: Record<'team' | 'user' | 'project' | 'skill', string | null>;
};

/** Leaves out a card that has nothing to show. */
export function SignalCards({ corrections, refusals, actor, filters }: SignalCardsProps): ReactNode {
  const cards = [
    {
      signal: 'corrected',
      title: 'Recurring corrections',
      about: 'What people keep telling the agent it got wrong, as a model read it.',
      groups: corrections,
    },
    {
      signal: 'declined',
      title: 'Recurring refusals',
      about: 'Tool calls that people keep declining, and the reasons they gave.',
      groups: refusals,
    },
  ] as const;
  return (
    <div className="flex flex-wrap items-start gap-4 *:flex-1 *:basis-110 empty:hidden">
      {cards.map(
        ({ signal, title, about, groups }) =>
          groups.length > 0 && (
            <Card
              key={signal}
              title={title}
              description={about}
              more={{ href: sessionsQuery('/sessions', { ...filters, signal }), label: 'Sessions' }}
              flush
            >
              <ul className="divide-y">
                {groups.map((group) => (
                  <Group key={group.id} group={group} actor={actor} />
                ))}
              </ul>
            </Card>
          ),
      )}
    </div>
  );
}
