import { CircleDollarSign } from 'lucide-react';
import type { Metadata } from 'next';
import type { SearchParams } from 'nuqs/server';
import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import { viewerZone } from '@/app/_server/viewer';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { Page } from '@/components/ui/page';
import { captureFacets } from '@/services/captures/capture-facets';
import { Breakdown } from './breakdown';
import { ChartControls, CostFilters } from './cost-controls';
import { CostTotals } from './cost-totals';
import { type Costs, loadCosts } from './load-costs';
import { costsHref, loadCostParams } from './params';
import { SpendChart } from './spend-chart';

export const metadata: Metadata = { title: 'Costs' };

function NoCosts({ anyCaptures }: { anyCaptures: boolean }): ReactNode {
  const action = anyCaptures ? (
    <ButtonLink href={costsHref({ range: 'all' })}>Show all costs</ButtonLink>
  ) : (
    <ButtonLink href="/">Connect an agent</ButtonLink>
  );
  return (
    <Card>
      <EmptyState
        icon={<CircleDollarSign />}
        title={anyCaptures ? 'No captures match these filters' : 'No costs yet'}
        action={action}
      >
        Every capture is priced as it arrives, and adds up here by team, model and day.
      </EmptyState>
    </Card>
  );
}

function Report({ costs: { params, total, chart, by } }: { costs: Costs }): ReactNode {
  const { stack, measure } = params;
  return (
    <>
      <CostTotals total={total} />
      <Card title={`${measure === 'cost' ? 'Cost' : 'Tokens'} per ${chart.period}`} actions={<ChartControls />}>
        <SpendChart chart={chart} stack={stack} measure={measure} />
      </Card>
      <div className="grid items-start gap-4 xl:grid-cols-2">
        <Breakdown group="team" rows={by.team} total={total} params={params} />
        <Breakdown group="model" rows={by.model} total={total} params={params} />
      </div>
      <Breakdown group="day" rows={by.day} total={total} params={params} />
    </>
  );
}

export default async function CostsPage({ searchParams }: { searchParams: Promise<SearchParams> }): Promise<ReactNode> {
  const actor = await requireActor();
  const params = await loadCostParams(searchParams);
  const zone = await viewerZone();
  const [result, facets] = await Promise.all([attempt(loadCosts(actor, params, zone)), captureFacets(actor)]);
  const costs = result.error === undefined ? result.value : undefined;
  return (
    <Page title="Costs" description={`In US dollars. Days are counted in the time zone ${params.tz ?? zone}.`}>
      <CostFilters facets={facets} fallback={costs?.params.range ?? 'all'} />
      {!costs && (
        <Notice
          tone="bad"
          title="These filters cannot be applied"
          action={<ButtonLink href="/costs">Clear filters</ButtonLink>}
        >
          {result.error}
        </Notice>
      )}
      {costs &&
        (costs.total.captures > 0 ? <Report costs={costs} /> : <NoCosts anyCaptures={facets.teams.length > 0} />)}
    </Page>
  );
}
