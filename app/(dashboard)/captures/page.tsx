import type { Metadata } from 'next';
import type { SearchParams } from 'nuqs/server';
import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import { viewerZone } from '@/app/_server/viewer';
import { GroupSummary } from '@/app/(dashboard)/failures/group-summary';
import { resolveRange } from '@/components/filters/range-params';
import { ImportButton, Importer } from '@/components/import/importer';
import { Page } from '@/components/ui/page';
import type { CaptureQuery } from '@/core/capture/filters';
import { captureFacets } from '@/services/captures/capture-facets';
import { listCaptures } from '@/services/captures/list-captures';
import { CaptureBrowser } from './_list/capture-browser';
import { loadCaptureParams } from './params';

export const metadata: Metadata = { title: 'Captures' };

export default async function CapturesPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const actor = await requireActor();
  const params = await loadCaptureParams(searchParams);
  const query = { ...params, ...resolveRange(params, await viewerZone()) } as CaptureQuery;
  const [page, facets] = await Promise.all([attempt(listCaptures(actor, query)), captureFacets(actor)]);
  return (
    <Importer teams={facets.teams} defaultTeam={actor.team} suggestedTeam={params.team}>
      <Page
        title="Captures"
        description="Every model call and benchmark trial, newest first."
        actions={<ImportButton />}
      >
        {params.cause && <GroupSummary actor={actor} cause={params.cause} />}
        <CaptureBrowser page={page} facets={facets} />
      </Page>
    </Importer>
  );
}
