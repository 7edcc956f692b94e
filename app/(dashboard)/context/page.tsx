import { type ReactNode, Suspense } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import { loadPage, type RouteProps } from '@/app/_server/route-props';
import { viewerZone } from '@/app/_server/viewer';
import { loadCaptureParams } from '@/app/(dashboard)/captures/params';
import { CostFilters } from '@/app/(dashboard)/costs/cost-controls';
import { PinZone } from '@/components/filters/pin-zone';
import { resolveRange } from '@/components/filters/range-params';
import { Page } from '@/components/ui/page';
import { Skeleton } from '@/components/ui/skeleton';
import type { FindingQuery } from '@/core/captures/filters';
import { captureFacets } from '@/services/captures/capture-facets';
import { AuditReport } from './audit-report';

export default async function ContextPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const params = await loadCaptureParams(searchParams);
  const { team, model, project, user } = params;
  const query = { team, model, project, user, ...resolveRange(params, await viewerZone()) } as FindingQuery;
  return (
    <Page title="Context" description="What fills your agents’ prompts, and what you pay for without needing it.">
      <PinZone params={params} />
      <CostFilters facets={await captureFacets(actor)} fallback="all" realOnly />
      <Suspense fallback={<Skeleton label="Reading the traffic" />}>
        <AuditReport actor={actor} query={query} page={(await loadPage(searchParams)).page} />
      </Suspense>
    </Page>
  );
}
