import { CircleDollarSign } from 'lucide-react';
import { type ReactNode, Suspense } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { viewerZone } from '@/app/_server/viewer';
import { LoadFailure } from '@/components/filters/load-failure';
import { PinZone } from '@/components/filters/range-filter';
import { ButtonLink, DownloadLink } from '@/components/ui/button';
import { Card, EmptyState } from '@/components/ui/card';
import { Page } from '@/components/ui/page';
import { captureFacets } from '@/services/captures/capture-facets';
import { BudgetsCard } from './budgets-card';
import { CostFilters } from './cost-controls';
import { CostReport } from './cost-report';
import { type Costs, loadCosts } from './load-costs';
import { costsHref, loadCostParams } from './params';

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

/** By day, team and the breakdown in view, for a pivot table to take further. */
function CsvLink({ costs: { filters, params } }: { costs: Costs }): ReactNode {
  const query = new URLSearchParams({ ...(filters as Record<string, string>), group_by: `day,team,${params.by}` });
  return <DownloadLink href={`/api/v1/costs/csv?${query}`}>Export CSV</DownloadLink>;
}

export default async function CostsPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const params = await loadCostParams(searchParams);
  const zone = await viewerZone();
  const [result, facets] = await Promise.all([attempt(loadCosts(actor, params, zone)), captureFacets(actor)]);
  const costs = result.error === undefined ? result.value : undefined;
  const shown = costs !== undefined && costs.total.captures > 0;
  const budgets = (
    <Suspense>
      <BudgetsCard actor={actor} zone={zone} />
    </Suspense>
  );
  return (
    <Page
      title="Costs"
      description={`In US dollars. Days are counted in the time zone ${params.tz ?? zone}.`}
      actions={shown && <CsvLink costs={costs} />}
    >
      <PinZone params={params} daily />
      <CostFilters facets={facets} fallback={costs?.params.range ?? 'all'} />
      {result.error !== undefined && <LoadFailure page="/costs" failure={result} />}
      {shown && <CostReport actor={actor} costs={costs} models={facets.models} budgets={budgets} />}
      {costs && !shown && (
        <>
          <NoCosts anyCaptures={facets.teams.length > 0} />
          {budgets}
        </>
      )}
    </Page>
  );
}
