import { type ReactNode, Suspense } from 'react';
import { viewerZone } from '@/app/_server/viewer';
import { BudgetsCard } from '@/app/(dashboard)/costs/budgets-card';
import { ProposalTable } from '@/app/(dashboard)/proposals/proposal-table';
import { UnreadNotice } from '@/app/(dashboard)/sessions/unread-notice';
import { PRESETS } from '@/components/filters/range-params';
import { UrlSelect } from '@/components/filters/url-controls';
import { ImportButton } from '@/components/import/importer';
import { Card } from '@/components/ui/card';
import { Stats } from '@/components/ui/figures';
import { Page } from '@/components/ui/page';
import type { Actor } from '@/core/access/actor';
import { formatCount } from '@/core/format/number';
import { withoutPrompts } from '@/core/proposals/proposal';
import { RANGE_LABELS } from '@/core/time/time-range';
import { countProposals, listProposals } from '@/services/proposals/list-proposals';
import { ConnectDialog } from './connect-agent';
import type { Connection } from './connection';
import { RecentFailures, TopCauses } from './failures';
import { Regressions, RegressionsTile } from './regressions';
import { FailingTile, OutsideRange, Spend, SpendTile } from './spend';
import { type Scope, Tile } from './tile';
import { PendingSavings, PendingSavingsTile, SavingsTile, TopSavings } from './top-savings';

async function ProposalsTile({ actor }: { actor: Actor }): Promise<ReactNode> {
  const { pending = 0, preparing = 0 } = await countProposals(actor);
  const hint = pending > 0 ? 'Waiting for a decision' : 'Nothing is waiting';
  return (
    <Tile
      label="Fixes to review"
      href="/proposals"
      urgency={pending > 0 && 'warn'}
      hint={preparing > 0 ? `${formatCount(preparing)} being tested` : hint}
    >
      {formatCount(pending)}
    </Tile>
  );
}

async function WaitingProposals({ actor }: { actor: Actor }): Promise<ReactNode> {
  const { items } = await listProposals(actor, { status: 'pending', limit: 4 });
  if (items.length === 0) return null;
  return (
    <Card title="Fixes waiting for review" more={{ href: '/proposals', label: 'All proposals' }} flush>
      <ProposalTable proposals={items.map(withoutPrompts)} />
    </Card>
  );
}

const RANGES = PRESETS.map((value) => ({ value, label: RANGE_LABELS[value] }));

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
      <UnreadNotice actor={actor} />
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
