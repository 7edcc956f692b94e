import { CircleCheck } from 'lucide-react';
import type { SearchParams } from 'nuqs/server';
import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import { viewerZone } from '@/app/_server/viewer';
import { loadCaptureParams } from '@/app/(dashboard)/captures/params';
import { CostFilters } from '@/app/(dashboard)/costs/cost-controls';
import { LoadFailure } from '@/components/filters/load-failure';
import { PinZone } from '@/components/filters/pin-zone';
import { resolveRange } from '@/components/filters/range-params';
import { UrlSegmented } from '@/components/filters/url-controls';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';
import { captureFacets } from '@/services/captures/capture-facets';
import { type FailureQuery, listFailureGroups } from '@/services/failures/list-failure-groups';
import { FailureTable } from './failure-table';

const RANKS = [
  { value: 'count', label: 'Most frequent' },
  { value: 'cost', label: 'Most wasted' },
];

export default async function FailuresPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const actor = await requireActor();
  const { team, model, project, traffic, range, from, to, tz } = await loadCaptureParams(searchParams);
  const filters = { team, model, project, traffic, range, from, to, tz };
  const sort = (await searchParams).rank === 'cost' ? 'cost' : 'count';
  const query = { ...filters, ...resolveRange(filters, await viewerZone()), sort, limit: 200 } as FailureQuery;
  const [groups, facets] = await Promise.all([attempt(listFailureGroups(actor, query)), captureFacets(actor)]);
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
          <FailureTable groups={groups.value} filters={filters} empty={empty} />
        </Card>
      ) : (
        <LoadFailure page="/failures" failure={groups} />
      )}
    </Page>
  );
}
