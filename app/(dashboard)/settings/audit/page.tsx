import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { viewerZone } from '@/app/_server/viewer';
import { AdminsOnly } from '@/app/(dashboard)/settings/admins-only';
import { PinZone } from '@/components/filters/range-filter';
import { resolveRange } from '@/components/filters/range-params';
import { listAudit } from '@/services/audit/list-audit';
import { administeredTeams } from '@/services/teams/administered-teams';
import { AuditBrowser } from './audit-browser';
import { auditParams } from './params';

const loadAuditParams = createLoader(auditParams);

export default async function AuditPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const teams = await administeredTeams(actor);
  if (teams.length === 0) return <AdminsOnly>A team’s admins can read who changed what in it.</AdminsOnly>;
  const params = await loadAuditParams(searchParams);
  const page = await attempt(listAudit(actor, { ...params, ...resolveRange(params, await viewerZone()), limit: 50 }));
  return (
    <>
      <PinZone params={params} />
      <AuditBrowser page={page} teams={teams} />
    </>
  );
}
