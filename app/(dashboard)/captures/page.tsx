import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { viewerZone } from '@/app/_server/viewer';
import { CaptureBrowser, type Listing } from '@/app/(dashboard)/captures/_list/capture-browser';
import { GroupSummary } from '@/app/(dashboard)/failures/group-summary';
import { LoadFailure } from '@/components/filters/load-failure';
import { PinZone } from '@/components/filters/range-filter';
import { resolveRange } from '@/components/filters/range-params';
import { ImportButton, Importer } from '@/components/import/importer';
import { Page } from '@/components/ui/page';
import type { Actor } from '@/core/access/actor';
import type { CaptureQuery } from '@/core/captures/filters';
import { listCaptures } from '@/services/captures/list-captures';
import { newerCursor } from '@/services/captures/newer-cursor';
import { tailCaptures } from '@/services/captures/tail/tail-captures';
import { listTeams } from '@/services/teams/list-teams';
import { apiQuery, type CaptureParams, loadCaptureParams } from './params';

/** The rows alone. The browser asks for the counts afterwards, so that they hold nothing up. */
async function loadListing(actor: Actor, { cursor, live, range, ...given }: CaptureParams): Promise<Listing> {
  // Routine failures are set aside unless the address asks for them, or for one cause's captures.
  const routine = given.routine ?? (given.failing && !given.cause ? false : null);
  const filters = { ...given, routine, ...resolveRange({ ...given, range }, await viewerZone()) };
  const query = { ...filters, cursor } as CaptureQuery;
  // The tail's cursor is read first, so that a capture stored in between arrives twice rather than not at all.
  const since = live && !cursor ? (await tailCaptures(actor)).next_since : null;
  const [page, newer_cursor] = await Promise.all([listCaptures(actor, query), newerCursor(actor, query)]);
  return { page, query: apiQuery(filters), newer_cursor, since };
}

export default async function CapturesPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const params = await loadCaptureParams(searchParams);
  const [listing, teams] = await Promise.all([attempt(loadListing(actor, params)), listTeams(actor)]);
  return (
    <Importer teams={teams.map(({ name }) => name)} defaultTeam={actor.team} suggestedTeam={params.team}>
      <Page
        title="Captures"
        description="Every model call and benchmark trial, newest first."
        actions={<ImportButton />}
      >
        <PinZone params={params} />
        {params.cause && <GroupSummary actor={actor} cause={params.cause} />}
        {listing.error === undefined ? (
          <CaptureBrowser listing={listing.value} />
        ) : (
          <LoadFailure page="/captures" failure={listing} />
        )}
      </Page>
    </Importer>
  );
}
