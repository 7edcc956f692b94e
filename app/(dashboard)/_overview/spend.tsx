import type { ReactNode } from 'react';
import { viewerZone } from '@/app/_server/viewer';
import { CostTotals } from '@/app/(dashboard)/costs/cost-totals';
import { loadCosts } from '@/app/(dashboard)/costs/load-costs';
import { loadCostParams } from '@/app/(dashboard)/costs/params';
import { SpendChart } from '@/app/(dashboard)/costs/spend-chart';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { Actor } from '@/core/access/actor';
import { RANGE_LABELS } from '@/core/format/time-range';

/** The totals of the default range, and a chart. */
export async function Spend({ actor }: { actor: Actor }): Promise<ReactNode> {
  const costs = await loadCosts(actor, loadCostParams({ stack: 'team' }), await viewerZone());
  const { params, chart } = costs;
  const all = (
    <ButtonLink size="sm" href="/costs">
      All costs
    </ButtonLink>
  );
  const period = RANGE_LABELS[params.range ?? 'all'].toLowerCase();
  return (
    <>
      <CostTotals costs={costs} period={period} />
      <Card title={`Cost per ${chart.period} by team`} actions={all}>
        <SpendChart chart={chart} stack={params.stack} measure={params.measure} height={220} />
      </Card>
    </>
  );
}
