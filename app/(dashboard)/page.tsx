import { createLoader, type SearchParams } from 'nuqs/server';
import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import { rangeParams } from '@/components/filters/range-params';
import { Importer } from '@/components/import/importer';
import { DAY_MS } from '@/core/format/time';
import { listCaptures } from '@/services/captures/list-captures';
import { listTeams } from '@/services/teams/list-teams';
import { Overview } from './_overview/overview';
import { viewerConnection } from './_overview/viewer-connection';
import { Welcome } from './_overview/welcome';

const loadParams = createLoader({ range: rangeParams.range });

/** Old logs, just imported, would leave the last 30 days empty. Today is one of those days. */
function defaultRange(newest: string): '30d' | 'all' {
  return Date.now() - Date.parse(newest) < 29 * DAY_MS ? '30d' : 'all';
}

export default async function HomePage({ searchParams }: { searchParams: Promise<SearchParams> }): Promise<ReactNode> {
  const actor = await requireActor();
  const [{ items }, teams, connection, { range }] = await Promise.all([
    listCaptures(actor, { limit: 1 }),
    listTeams(actor),
    viewerConnection(actor),
    loadParams(searchParams),
  ]);
  const [newest] = items;
  return (
    <Importer teams={teams.map((team) => team.name)} defaultTeam={actor.team}>
      {newest ? (
        <Overview actor={actor} connection={connection} range={range ?? defaultRange(newest.timestamp)} />
      ) : (
        <Welcome actor={actor} connection={connection} />
      )}
    </Importer>
  );
}
