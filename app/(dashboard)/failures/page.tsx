import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import { loadPage, type RouteProps } from '@/app/_server/route-props';
import { viewerZone } from '@/app/_server/viewer';
import { loadCaptureParams } from '@/app/(dashboard)/captures/params';
import { CostFilters } from '@/app/(dashboard)/costs/cost-controls';
import { UnreadNotice } from '@/app/(dashboard)/sessions/unread-notice';
import { LoadFailure } from '@/components/filters/load-failure';
import { PinZone } from '@/components/filters/range-filter';
import { resolveRange } from '@/components/filters/range-params';
import { UrlPager, UrlSegmented, UrlSelect } from '@/components/filters/url-controls';
import { Card, EmptyState } from '@/components/ui/card';
import { Page } from '@/components/ui/page';
import type { Actor } from '@/core/access/actor';
import type { FailureGroup } from '@/core/failures/cause';
import type { Paging } from '@/core/page-of';
import { captureFacets } from '@/services/captures/capture-facets';
import { failingSkills } from '@/services/failures/failing-skills';
import { type FailureQuery, pageFailureGroups } from '@/services/failures/list-failure-groups';
import { listSignalGroups } from '@/services/failures/list-signal-groups';
import { FailureTable } from './failure-table';
import { SignalCards } from './signal-cards';

const PAGE_SIZE = 100;

const VIEWS = [
  { value: 'false', label: 'Worth fixing' },
  { value: 'true', label: 'Routine' },
];

const RANKS = [
  { value: 'sessions', label: 'Most sessions' },
  { value: 'count', label: 'Most frequent' },
  { value: 'cost', label: 'Most wasted' },
];

/** A page that is past the end, as after a change of the filters, gives way to the first. */
async function readPage(
  actor: Actor,
  query: FailureQuery,
  wanted: number,
): Promise<{ items: FailureGroup[]; paging: Paging }> {
  const page = Math.min(Math.max(wanted, 1), 1e6);
  const { items, total } = await pageFailureGroups(actor, { ...query, cursor: String((page - 1) * PAGE_SIZE) });
  return items.length === 0 && page > 1
    ? readPage(actor, query, 1)
    : { items, paging: { page, size: PAGE_SIZE, total } };
}

export default async function FailuresPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const { team, model, project, user, traffic, range, from, to, tz, skill, ...params } =
    await loadCaptureParams(searchParams);
  const filters = { team, model, project, user, traffic, range, from, to, tz };
  const { rank } = await searchParams;
  const sort = RANKS.find(({ value }) => value === rank)?.value ?? 'sessions';
  const routine = params.routine ?? false;
  const query = {
    ...filters,
    ...resolveRange(filters, await viewerZone()),
    skill,
    routine,
    sort,
    limit: PAGE_SIZE,
  } as FailureQuery;
  const { page } = await loadPage(searchParams);
  const found = await attempt(Promise.all([readPage(actor, query, page), listSignalGroups(actor, query)]));
  const [facets, skills] = await Promise.all([captureFacets(actor), failingSkills(actor)]);
  const empty = (
    <EmptyState icon={<CircleCheck />} title={routine ? 'No routine failures here' : 'Nothing is failing here'}>
      {routine
        ? 'Red tests, searches without a match and small mistakes that the next call fixes will be grouped here.'
        : 'Provider errors, failed tool calls and failed assertions will be grouped here by their cause. Ordinary work, such as a red test, is under Routine.'}
    </EmptyState>
  );
  return (
    <Page
      title="Failures"
      description={
        routine
          ? 'Ordinary work, which other pages set aside: red tests, searches without a match, small mistakes that the agent fixed.'
          : 'What goes wrong, by cause, and what people keep refusing or correcting. A row opens its captures.'
      }
    >
      <PinZone params={filters} />
      <UnreadNotice actor={actor} />
      <div className="flex flex-wrap items-center gap-2">
        <CostFilters facets={facets} fallback="all" />
        {!skill && skills.length > 0 && (
          <UrlSelect param="skill" label="Skill" options={[{ value: '', label: 'All skills' }, ...skills]} value="" />
        )}
      </div>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <UrlSegmented param="routine" label="Show" options={VIEWS} value={String(routine)} />
        <UrlSegmented param="rank" label="Rank by" options={RANKS} value={sort} />
      </div>
      {found.error === undefined ? (
        <>
          <Card flush>
            <FailureTable groups={found.value[0].items} filters={filters} skill={skill} empty={empty} />
            <UrlPager param="page" label="causes" paging={found.value[0].paging} />
          </Card>
          <SignalCards {...found.value[1]} actor={actor} filters={{ team, user, project, skill }} />
        </>
      ) : (
        <LoadFailure page="/failures" failure={found} />
      )}
    </Page>
  );
}
