import { MessageCircleMore, SearchX } from 'lucide-react';
import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { viewerZone } from '@/app/_server/viewer';
import { ReviewButton } from '@/app/(dashboard)/_review/review-button';
import { LoadFailure } from '@/components/filters/load-failure';
import { PinZone } from '@/components/filters/range-filter';
import { resolveRange } from '@/components/filters/range-params';
import { UrlPager } from '@/components/filters/url-controls';
import { InlineCode } from '@/components/text/code-block';
import { ButtonLink } from '@/components/ui/button';
import { Card, EmptyState } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Page } from '@/components/ui/page';
import type { Actor } from '@/core/access/actor';
import { formatUsd } from '@/core/format/money';
import { plural } from '@/core/format/number';
import type { SessionListQuery } from '@/core/sessions/queries';
import type { SessionList, SessionStats } from '@/core/sessions/views';
import { listSessions, sessionFacets, sessionStats } from '@/services/sessions/list-sessions';
import type { Searches } from '@/services/sessions/session-conditions';
import { sessionParams } from './params';
import { SessionFilterBar } from './session-filters';
import { SessionTable } from './session-table';
import { UnreadNotice } from './unread-notice';

const PAGE_SIZE = 50;

const loadParams = createLoader(sessionParams);

/** A page that is past the end gives way to the last. */
async function readPage(
  actor: Actor,
  query: SessionListQuery,
  wanted: number,
  searches: Searches,
): Promise<SessionList & { page: number }> {
  const page = Math.min(Math.max(wanted, 1), 1e6);
  const list = await listSessions(
    actor,
    { ...query, limit: PAGE_SIZE, cursor: String((page - 1) * PAGE_SIZE) },
    searches,
  );
  return list.items.length === 0 && page > 1
    ? readPage(actor, query, Math.min(page - 1, Math.ceil(list.total / PAGE_SIZE)), searches)
    : { ...list, page };
}

function describe({ sessions, turns, cost_usd }: SessionStats): string {
  return `${plural(sessions, 'session')} with ${plural(turns, 'turn')}${cost_usd === null ? '' : `, for ${formatUsd(cost_usd)}`}`;
}

function NoSessions({ filtered, signal }: { filtered: boolean; signal: string | null }): ReactNode {
  if (filtered)
    return (
      <EmptyState
        icon={<SearchX />}
        title="No sessions match"
        action={<ButtonLink href="/sessions">Clear filters</ButtonLink>}
      >
        {signal === 'corrected' && 'Corrections show only in turns that a model has reviewed.'}
      </EmptyState>
    );
  return (
    <EmptyState
      icon={<MessageCircleMore />}
      title="No sessions yet"
      action={<ButtonLink href="/">Connect an agent</ButtonLink>}
    >
      Sessions come from the gateway, and from agents' logs: <InlineCode>skillgauge import --agent-logs</InlineCode>
    </EmptyState>
  );
}

export default async function SessionsPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const { page, sort, ...filters } = await loadParams(searchParams);
  const query = { ...filters, ...resolveRange(filters, await viewerZone()), sort } as SessionListQuery;
  const searches: Searches = new Map();
  const [list, counted] = await Promise.all([
    attempt(readPage(actor, query, page ?? 1, searches)),
    attempt(sessionStats(actor, { ...query, signal: undefined }, searches)),
  ]);
  const stats = counted.error === undefined ? counted.value : undefined;
  const facets = await sessionFacets(actor);
  const filtered = Object.values({ ...filters, tz: null }).some(Boolean);
  return (
    <Page
      title="Sessions"
      actions={facets.team.length > 0 && <ReviewButton team={filters.team ?? undefined} />}
      description={`What people asked of their agents, and how it went.${stats?.sessions ? ` ${describe(stats)}.` : ''}`}
    >
      <PinZone params={filters} />
      <UnreadNotice actor={actor} />
      <SessionFilterBar facets={facets} stats={stats} />
      {list.error === undefined && list.value.capped && (
        <Notice>These words are common, so older sessions may be missing. Add a word, or choose a time range.</Notice>
      )}
      {list.error === undefined ? (
        <Card flush>
          <SessionTable
            sessions={list.value.items}
            showTeam={facets.team.length > 1}
            empty={<NoSessions filtered={filtered} signal={filters.signal} />}
          />
          <UrlPager
            param="page"
            label="sessions"
            paging={{ page: list.value.page, size: PAGE_SIZE, total: list.value.total }}
          />
        </Card>
      ) : (
        <LoadFailure page="/sessions" failure={list} />
      )}
    </Page>
  );
}
