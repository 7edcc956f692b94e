import { Plug } from 'lucide-react';
import { type ReactNode, Suspense } from 'react';
import { viewerZone } from '@/app/_server/viewer';
import { BudgetsCard } from '@/app/(dashboard)/costs/budgets-card';
import { PRESETS } from '@/components/filters/range-params';
import { UrlSelect } from '@/components/filters/url-controls';
import { ImportButton } from '@/components/import/importer';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Page } from '@/components/ui/page';
import { Stats } from '@/components/ui/stat';
import type { Actor } from '@/core/access/actor';
import { RANGE_LABELS } from '@/core/time/time-range';
import type { Connection } from './connection';
import { GatewaySetup } from './gateway-setup';
import { KeyNeeded } from './key-needed';
import { RecentFailures } from './recent-failures';
import { Regressions, RegressionsTile } from './regressions';
import { FailingTile, OutsideRange, Spend, SpendTile } from './spend';
import type { Scope } from './tile';
import { TopCauses } from './top-causes';
import { PendingSavings, PendingSavingsTile, SavingsTile, TopSavings } from './top-savings';
import { ProposalsTile, WaitingProposals } from './waiting-proposals';

const RANGES = PRESETS.map((value) => ({ value, label: RANGE_LABELS[value] }));

function ConnectDialog({ actor, connection }: { actor: Actor; connection: Connection }): ReactNode {
  return (
    <Dialog
      title="Connect an agent"
      description="Point it at the gateway, and every call is captured."
      trigger={<Button icon={<Plug />}>Connect an agent</Button>}
    >
      {(connection.label === 'key' || connection.ownGateway) && <KeyNeeded actor={actor} connection={connection} />}
      <GatewaySetup connection={connection} />
    </Dialog>
  );
}

/** Side by side where there is room. A card that has nothing to show leaves its place to the other. */
function Pair({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap gap-4 *:flex-1 *:basis-110 empty:hidden">{children}</div>;
}

/** The answers first, then what is behind each, the most urgent on top. Each part loads its own data. */
export async function Overview({
  connection,
  ...scope
}: Scope & { connection: Connection | null }): Promise<ReactNode> {
  const { actor, range, tz } = scope;
  const zone = await viewerZone();
  const days = tz === zone ? '' : ` Days are counted in the time zone ${tz}.`;
  const actions = (
    <>
      <UrlSelect param="range" label="Time range" options={RANGES} value={range} />
      {connection && <ConnectDialog actor={actor} connection={connection} />}
      <ImportButton />
    </>
  );
  return (
    <Page
      title="Overview"
      description={
        <>
          What needs your attention.{days} <OutsideRange {...scope} />
        </>
      }
      actions={actions}
    >
      <Stats>
        <RegressionsTile actor={actor} />
        <ProposalsTile actor={actor} />
        <FailingTile {...scope} />
        <Suspense fallback={<PendingSavingsTile />}>
          <SavingsTile {...scope} />
        </Suspense>
        <SpendTile {...scope} />
      </Stats>
      <Pair>
        <Regressions actor={actor} />
        <WaitingProposals actor={actor} />
      </Pair>
      <Pair>
        <TopCauses {...scope} />
        <RecentFailures actor={actor} />
      </Pair>
      <Pair>
        <Suspense fallback={<PendingSavings />}>
          <TopSavings {...scope} />
        </Suspense>
        <BudgetsCard actor={actor} zone={zone} />
      </Pair>
      <Spend {...scope} />
    </Page>
  );
}
