import { notFound } from 'next/navigation';
import { createLoader, parseAsInteger, parseAsString } from 'nuqs/server';
import { type ReactNode, Suspense } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { ReviewButton } from '@/app/(dashboard)/_review/review-button';
import { DeleteCapture } from '@/app/(dashboard)/captures/delete-capture';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { SignalBadge, SkillBadge } from '@/app/(dashboard)/sessions/badges';
import { UnreadNotice } from '@/app/(dashboard)/sessions/unread-notice';
import { CostReasons } from '@/components/context/cost-reasons';
import { ButtonLink } from '@/components/ui/button';
import { Stat, Stats } from '@/components/ui/figures';
import { Page } from '@/components/ui/page';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import { ORIGIN_LABELS } from '@/core/captures/origin';
import { formatCompact, formatCount, plural, UNKNOWN } from '@/core/format/number';
import { sessionContextHref, sessionHref, skillHref } from '@/core/links';
import { shortText } from '@/core/sessions/call-steps';
import { SIGNAL_KINDS } from '@/core/sessions/session';
import type { SessionDetail, TurnDetail } from '@/core/sessions/views';
import { costOf, formatSpan } from '@/core/sessions/wording';
import { excerpt } from '@/core/text';
import { may } from '@/services/authorize';
import { explainSession } from '@/services/costs/explain-session';
import { getSession } from '@/services/sessions/get-session';
import { SessionView } from './session-view';

const LINKED_TURNS = 12;
/** From this cost on, or if a cache expired, the page says where the money went. */
const COSTLY_USD = 2;

async function WhyItCost({ actor, ...named }: { actor: Actor; session: string; team: string }): Promise<ReactNode> {
  return <CostReasons cost={await explainSession(actor, named)} />;
}

function SessionFigures({ found }: { found: SessionDetail }): ReactNode {
  const { calls, cost_usd, unpriced, started_at, ended_at, paging } = found;
  const span = Date.parse(ended_at) - Date.parse(started_at);
  return (
    <Stats>
      {paging.total > 0 ? (
        <Stat label="Turns" value={formatCount(paging.total)} hint={plural(calls, 'model call')} />
      ) : (
        <Stat label="Captures" value={formatCount(calls)} />
      )}
      <Stat
        label="First to last call"
        value={span > 0 ? formatSpan(span) : UNKNOWN}
        hint={<Time value={started_at} full />}
      />
      <Stat
        label="Tokens in / out"
        value={`${formatCompact(found.input_tokens)} / ${formatCompact(found.output_tokens)}`}
      />
      <Stat
        label="Cost"
        value={costOf(found)}
        hint={
          <>
            {cost_usd !== null && unpriced > 0 && `and ${plural(unpriced, 'unpriced call')}. `}
            <TextLink href={sessionContextHref(found)}>Where it went</TextLink>
          </>
        }
      />
    </Stats>
  );
}

/** The session's skills, and each kind of signal with links to the turns that have it. */
function Contents({
  found: { session, team, skills, signals, signal_turns, paging },
}: {
  found: SessionDetail;
}): ReactNode {
  const kinds = SIGNAL_KINDS.filter((kind) => signals[kind]);
  if (kinds.length === 0 && skills.length === 0) return null;
  const turnHref = (turn: number): string =>
    `${sessionHref({ session, team })}&page=${Math.ceil(turn / paging.size)}#turn-${turn}`;
  return (
    <ul aria-label="Skills and signals" className="flex flex-wrap items-center gap-x-5 gap-y-2 text-xs">
      {skills.length > 0 && (
        <li className="flex flex-wrap gap-1.5">
          {skills.map((name) => (
            <TextLink
              key={name}
              href={skillHref({ name, team })}
              className="flex min-h-6 items-center hover:opacity-80"
            >
              <SkillBadge name={name} />
            </TextLink>
          ))}
        </li>
      )}
      {kinds.map((kind) => {
        const turns = signal_turns[kind] ?? [];
        return (
          <li key={kind} className="flex flex-wrap items-center text-muted tabular-nums">
            <SignalBadge kind={kind} count={signals[kind]} />
            <span className="ml-1.5">in {turns.length > 1 ? 'turns' : 'turn'}</span>
            {turns.slice(0, LINKED_TURNS).map((turn) => (
              <TextLink
                key={turn}
                href={turnHref(turn)}
                aria-label={`Turn ${turn}`}
                className="link min-w-6 text-center leading-6"
              >
                {turn}
              </TextLink>
            ))}
            {turns.length > LINKED_TURNS && `and ${formatCount(turns.length - LINKED_TURNS)} more`}
          </li>
        );
      })}
    </ul>
  );
}

function shortened(turn: TurnDetail): TurnDetail {
  return { ...turn, text: turn.text && shortText(turn.text), reply: turn.reply && shortText(turn.reply) };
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
    getSession(actor, params.session, {
      team: params.team ?? undefined,
      at: params.at ?? undefined,
      page: params.page === null ? undefined : Math.max(params.page, 1),
    }),
  );
  const { session, team, title, user, project, origin } = found;
  return (
    <Page
      title={excerpt(title || 'Session', 100)}
      tab={`Session ${session}`}
      description={[user, project, ORIGIN_LABELS[origin], `team ${team}`, `session ${session}`]
        .filter(Boolean)
        .join(' · ')}
      parent={{ href: '/sessions', label: 'Sessions' }}
      actions={
        <>
          {found.turns.some(({ text }) => text !== null) && <ReviewButton team={team} session={session} />}
          <ButtonLink href={capturesHref({ session, team })}>List its captures</ButtonLink>
          {may(actor, 'administer', team) && <DeleteCapture team={team} session={session} />}
        </>
      }
    >
      <UnreadNotice actor={actor} />
      <SessionFigures found={found} />
      {((found.cost_usd ?? 0) >= COSTLY_USD || Boolean(found.signals.cache_expired)) && (
        <Suspense>
          <WhyItCost actor={actor} session={session} team={team} />
        </Suspense>
      )}
      <Contents found={found} />
      <SessionView
        key={JSON.stringify([session, team, params.at])}
        found={{ ...found, turns: found.turns.map(shortened) }}
        at={params.at}
      />
    </Page>
  );
}
