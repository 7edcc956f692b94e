import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import { Page } from '@/components/ui/page';
import { may } from '@/services/access/authorize';
import { listKeys } from '@/services/access/keys';
import { listPrices } from '@/services/prices/list-prices';
import { listTeams } from '@/services/teams/list-teams';
import { Keys } from './keys';
import { Prices } from './prices';
import { Teams } from './teams';

export const metadata: Metadata = { title: 'Settings' };

export default async function SettingsPage(): Promise<ReactNode> {
  const actor = await requireActor();
  const [prices, teams, keys] = await Promise.all([
    listPrices(actor),
    listTeams(actor),
    actor.admin ? listKeys(actor) : null,
  ]);
  return (
    <Page title="Settings" description="Prices, what each team keeps, and API keys.">
      <div className="flex max-w-4xl flex-col gap-5">
        <Prices prices={prices} editable={actor.admin} />
        <Teams teams={teams.map((team) => ({ ...team, editable: may(actor, 'administer', team.name) }))} />
        {keys && <Keys keys={keys} teams={teams.map((team) => team.name)} />}
      </div>
    </Page>
  );
}
