import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { viewerZone } from '@/app/_server/viewer';
import { viewerConnection } from '@/app/(dashboard)/_overview/connect-agent';
import { Overview } from '@/app/(dashboard)/_overview/overview';
import { Welcome } from '@/app/(dashboard)/_overview/welcome';
import { PinZone } from '@/components/filters/range-filter';
import { rangeParams } from '@/components/filters/range-params';
import { Importer } from '@/components/import/importer';
import { timeZoneSchema } from '@/core/captures/filters';
import { listCaptures } from '@/services/captures/list-captures';
import { defaultRange } from '@/services/costs/default-range';
import { listTeams } from '@/services/teams/list-teams';

const loadParams = createLoader({ range: rangeParams.range, tz: rangeParams.tz });

export default async function HomePage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const [{ items }, teams, connection, params] = await Promise.all([
    listCaptures(actor, { limit: 1 }),
    listTeams(actor),
    viewerConnection(actor),
    loadParams(searchParams),
  ]);
  const tz = timeZoneSchema.safeParse(params.tz).data ?? (await viewerZone());
  return (
    <Importer teams={teams.map((team) => team.name)} defaultTeam={actor.team}>
      <PinZone params={params} />
      {items.length > 0 ? (
        <Overview
          actor={actor}
          connection={connection}
          range={params.range ?? (await defaultRange(actor, tz))}
          tz={tz}
        />
      ) : (
        <Welcome actor={actor} connection={connection} />
      )}
    </Importer>
  );
}
