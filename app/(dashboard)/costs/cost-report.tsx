import { type ReactNode, Suspense } from 'react';
import { UrlSegmented } from '@/components/filters/url-controls';
import { Card } from '@/components/ui/card';
import type { Actor } from '@/core/access/actor';
import { GROUP_NAMES } from '@/core/costs/views';
import { forecastCosts } from '@/services/costs/forecast-costs';
import { Breakdown } from './breakdown';
import { ChartControls, WhatIfForm } from './cost-controls';
import { CostParts } from './cost-parts';
import { CostTotals } from './cost-totals';
import type { Costs } from './load-costs';
import { BREAKDOWNS } from './params';
import { SessionsCard } from './sessions-card';
import { SpendChart } from './spend-chart';
import { WhatIfAnswer } from './what-if-answer';

const GROUPS = BREAKDOWNS.map((value) => ({ value, label: GROUP_NAMES[value].replace(/./, (c) => c.toUpperCase()) }));

interface CostReportProps {
  actor: Actor;
  costs: Costs;
  models: string[];
  budgets: ReactNode;
}

/** What reads the captures themselves, and not their rollups, comes last and is streamed. */
export async function CostReport({ actor, costs, models, budgets }: CostReportProps): Promise<ReactNode> {
  const { params, total, chart, previous } = costs;
  const { stack, measure, by, on } = params;
  const table = { total, params, compared: Boolean(previous?.total.cost_usd) };
  return (
    <>
      <CostTotals costs={costs} />
      <Breakdown group="team" rows={costs.teams} {...table} />
      <Card title={`${measure === 'cost' ? 'Cost' : 'Tokens'} per ${chart.period}`} actions={<ChartControls />}>
        <SpendChart chart={chart} stack={stack} measure={measure} />
      </Card>
      <CostParts costs={costs} outlook={await forecastCosts(actor, costs.filters)} />
      <Breakdown
        group={by}
        rows={costs.breakdown}
        actions={<UrlSegmented param="by" label="Group by" options={GROUPS} value={by} />}
        {...table}
      />
      <div className="grid items-start gap-4 xl:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-4">
          {budgets}
          <Card title="On another model" description="The same tokens, at that model's prices today.">
            <div className="flex flex-col gap-3">
              <WhatIfForm models={models} />
              <Suspense>{on && <WhatIfAnswer actor={actor} costs={costs} on={on} />}</Suspense>
            </div>
          </Card>
        </div>
        <Suspense>
          <SessionsCard actor={actor} costs={costs} />
        </Suspense>
      </div>
    </>
  );
}
