import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import { AdminsOnly } from '@/app/(dashboard)/settings/admins-only';
import { listKeys } from '@/services/access/keys';
import { administeredTeams } from '@/services/teams/administered-teams';
import { KeyTable } from './key-table';

export default async function KeysPage(): Promise<ReactNode> {
  const actor = await requireActor();
  const teams = await administeredTeams(actor);
  if (teams.length === 0)
    return <AdminsOnly>Ask an admin of your team for a key, or make a personal one under Your account.</AdminsOnly>;
  return <KeyTable keys={await listKeys(actor)} teams={teams} />;
}
