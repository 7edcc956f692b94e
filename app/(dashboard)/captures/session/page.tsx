import { notFound } from 'next/navigation';
import { createLoader, parseAsInteger, parseAsString } from 'nuqs/server';
import type { ReactNode } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { DeleteCapture } from '@/app/(dashboard)/captures/delete-capture';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { ButtonLink } from '@/components/ui/button';
import { Stat, Stats } from '@/components/ui/figures';
import { Notice } from '@/components/ui/notice';
import { Page } from '@/components/ui/page';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Session } from '@/core/captures/session';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatCount, plural, UNKNOWN } from '@/core/format/number';
import { sessionContextHref, sessionHref } from '@/core/links';
import { excerpt } from '@/core/text';
import { formatDuration } from '@/core/time/duration';
import { may } from '@/services/authorize';
import { getSession } from '@/services/captures/get-session';
import { SessionView } from './session-view';

/** The failures first, each a link to its turn, and then the totals of the whole session. */
function SessionFigures({ session: found }: { session: Session }): ReactNode {
  const { session, team, failing, failures, cost_usd, unpriced, started_at, ended_at, paging } = found;
  const span = Date.parse(ended_at) - Date.parse(started_at);
  return (
    <>
      {failing > 0 && (
        <Notice tone="bad" title={`${formatCount(failing)} of ${plural(paging.total, 'turn')} failed`}>
          <ul>
            {failures.map(({ id, turn, message }) => (
              <li key={id} className="truncate leading-6" title={message}>
                <TextLink href={sessionHref({ session, team, at: id })}>Turn {formatCount(turn)}</TextLink> {message}
              </li>
            ))}
          </ul>
          {failing > failures.length && (
            <TextLink href={capturesHref({ session, team, failing: true })}>List all {formatCount(failing)}</TextLink>
          )}
        </Notice>
      )}
      <Stats>
        <Stat label="Turns" value={formatCount(paging.total)} hint="One capture each" />
        <Stat
          label="First to last turn"
          value={span > 0 ? formatDuration(span) : UNKNOWN}
          hint={<Time value={started_at} full />}
        />
        <Stat
          label="Tokens in / out"
          value={`${formatCompact(found.input_tokens)} / ${formatCompact(found.output_tokens)}`}
        />
        <Stat
          label="Cost"
          value={cost_usd === null && unpriced === 0 ? UNKNOWN : formatUsd(cost_usd)}
          hint={cost_usd !== null && unpriced > 0 && `and ${plural(unpriced, 'unpriced turn')}`}
        />
      </Stats>
    </>
  );
}

const loadParams = createLoader({
  session: parseAsString,
  team: parseAsString,
  at: parseAsString,
  page: parseAsInteger,
});

export default async function SessionPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const params = await loadParams(searchParams);
  if (!params.session) notFound();
  const found = await orNotFound(
    getSession(actor, {
      session: params.session,
      team: params.team ?? undefined,
      at: params.at ?? undefined,
      page: params.page === null ? undefined : Math.max(params.page, 1),
    }),
  );
  const { session, team } = found;
  return (
    <Page
      title={excerpt(found.preview || 'Session', 100)}
      tab={`Session ${session}`}
      description={`Session ${session}, team ${team}`}
      parent={{ href: '/captures', label: 'Captures' }}
      actions={
        <>
          <ButtonLink href={capturesHref({ session, team })}>List its captures</ButtonLink>
          <ButtonLink href={sessionContextHref(found)}>Context by turn</ButtonLink>
          {may(actor, 'administer', team) && <DeleteCapture team={team} session={session} />}
        </>
      }
    >
      <SessionFigures session={found} />
      <SessionView turns={found.turns} paging={found.paging} at={params.at} />
    </Page>
  );
}
