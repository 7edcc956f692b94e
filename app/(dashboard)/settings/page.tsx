import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import { may } from '@/services/authorize';
import { listPrices } from '@/services/prices/list-prices';
import { listTeams } from '@/services/teams/list-teams';
import { Prices } from './prices';
import { Teams } from './teams';

export default async function SettingsPage(): Promise<ReactNode> {
  const actor = await requireActor();
  const [prices, teams] = await Promise.all([listPrices(actor), listTeams(actor)]);
  return (
    <>
      <Prices prices={prices} editable={actor.admin} />
      <Teams teams={teams.map((team) => ({ ...team, editable: may(actor, 'administer', team.name) }))} />
    </>
  );
}
