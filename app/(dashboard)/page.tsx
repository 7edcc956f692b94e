import { Plug } from 'lucide-react';
import type { Metadata } from 'next';
import { type ReactNode, Suspense } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import { ImportButton, Importer } from '@/components/import/importer';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Page } from '@/components/ui/page';
import type { Actor } from '@/core/access/actor';
import { listCaptures } from '@/services/captures/list-captures';
import { listTeams } from '@/services/teams/list-teams';
import { FirstCaptureWatch } from './_overview/first-capture-watch';
import { GatewaySetup } from './_overview/gateway-setup';
import { RecentFailures } from './_overview/recent-failures';
import { Regressions } from './_overview/regressions';
import { Spend } from './_overview/spend';
import { SpendAlerts } from './_overview/spend-alerts';
import { TopCauses } from './_overview/top-causes';
import { TopSavings } from './_overview/top-savings';
import { WaitingProposals } from './_overview/waiting-proposals';
import { Welcome } from './_overview/welcome';

export const metadata: Metadata = { title: 'Overview' };

/** It is hidden while none of its sections has anything to show. */
function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="mb-3 hidden flex-col gap-3 has-[section]:flex">
      <p className="text-xs font-medium tracking-wide text-muted uppercase">{title}</p>
      {children}
    </div>
  );
}

/** Each section loads its own data, and may render nothing. The most urgent comes first. */
function Overview({ actor }: { actor: Actor }): ReactNode {
  const connect = (
    <Button>
      <Plug />
      Connect an agent
    </Button>
  );
  const actions = (
    <>
      <Dialog
        title="Connect an agent"
        description="Point it at the gateway, and every call is captured."
        trigger={connect}
      >
        <GatewaySetup />
      </Dialog>
      <ImportButton />
    </>
  );
  return (
    <Page title="Overview" description="What needs your attention." actions={actions}>
      <Group title="Benchmarks and fixes">
        <Regressions actor={actor} />
        <WaitingProposals actor={actor} />
      </Group>
      <Group title="Failures">
        <TopCauses actor={actor} />
        <RecentFailures actor={actor} />
      </Group>
      <Group title="Spending">
        <SpendAlerts actor={actor} />
        <Spend actor={actor} />
        <Suspense>
          <TopSavings actor={actor} />
        </Suspense>
      </Group>
    </Page>
  );
}

export default async function HomePage(): Promise<ReactNode> {
  const actor = await requireActor();
  const [newest, teams] = await Promise.all([listCaptures(actor, { limit: 1 }), listTeams(actor)]);
  return (
    <Importer teams={teams.map((team) => team.name)} defaultTeam={actor.team}>
      {newest.items.length > 0 ? (
        <Overview actor={actor} />
      ) : (
        <Page
          title="Welcome to Skillgauge"
          description="Bring in what your agents did, in any of three ways, to see what failed and what it cost."
          actions={<FirstCaptureWatch />}
        >
          <Welcome />
        </Page>
      )}
    </Importer>
  );
}
