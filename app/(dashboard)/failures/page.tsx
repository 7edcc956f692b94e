import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import { loadPage, type RouteProps } from '@/app/_server/route-props';
import { viewerZone } from '@/app/_server/viewer';
import { loadCaptureParams } from '@/app/(dashboard)/captures/params';
import { CostFilters } from '@/app/(dashboard)/costs/cost-controls';
import { LoadFailure } from '@/components/filters/load-failure';
import { PinZone } from '@/components/filters/range-filter';
import { resolveRange } from '@/components/filters/range-params';
import { UrlPager, UrlSegmented } from '@/components/filters/url-controls';
import { Card, EmptyState } from '@/components/ui/card';
import { Page } from '@/components/ui/page';
import type { Actor } from '@/core/access/actor';
import type { FailureGroup } from '@/core/failures/cause';
import type { Paging } from '@/core/page-of';
import { captureFacets } from '@/services/captures/capture-facets';
import { type FailureQuery, pageFailureGroups } from '@/services/failures/list-failure-groups';
import { FailureTable } from './failure-table';

const PAGE_SIZE = 100;

const RANKS = [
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
  const { team, model, project, traffic, range, from, to, tz } = await loadCaptureParams(searchParams);
  const filters = { team, model, project, traffic, range, from, to, tz };
  const sort = (await searchParams).rank === 'cost' ? 'cost' : 'count';
  const query = { ...filters, ...resolveRange(filters, await viewerZone()), sort, limit: PAGE_SIZE } as FailureQuery;
  const { page } = await loadPage(searchParams);
  const [groups, facets] = await Promise.all([attempt(readPage(actor, query, page)), captureFacets(actor)]);
  const empty = (
    <EmptyState icon={<CircleCheck />} title="Nothing is failing here">
      Provider errors, failed tool calls and failed assertions will be grouped here by their cause.
    </EmptyState>
  );
  return (
    <Page title="Failures" description="Failing captures by cause, and what those captures cost. A row opens them.">
      <PinZone params={filters} />
      <div className="flex flex-wrap items-center justify-between gap-2">
        <CostFilters facets={facets} fallback="all" />
        <UrlSegmented param="rank" label="Rank by" options={RANKS} value={sort} />
      </div>
      {groups.error === undefined ? (
        <Card flush>
          <FailureTable groups={groups.value.items} filters={filters} empty={empty} />
          <UrlPager param="page" label="causes" paging={groups.value.paging} />
        </Card>
      ) : (
        <LoadFailure page="/failures" failure={groups} />
      )}
    </Page>
  );
}
