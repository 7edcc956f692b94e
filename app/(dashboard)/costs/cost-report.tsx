import { type ReactNode, Suspense } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { UrlSegmented } from '@/components/filters/url-controls';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import { changePct, GROUP_NAMES } from '@/core/costs/views';
import { formatUsd, usdColumn } from '@/core/format/money';
import { formatCount, formatPercentDelta, plural } from '@/core/format/number';
import { sessionHref } from '@/core/links';
import { describeLeftOut } from '@/core/prices/price-gap';
import { forecastCosts } from '@/services/costs/forecast-costs';
import { mostExpensiveSessions } from '@/services/costs/most-expensive-sessions';
import { whatIf } from '@/services/costs/what-if';
import { Breakdown } from './breakdown';
import { ChartControls, WhatIfForm } from './cost-controls';
import { CostHighlights, CostTotals } from './cost-figures';
import type { Costs } from './load-costs';
import { BREAKDOWNS, capturesBehindHref } from './params';
import { SpendChart } from './spend-chart';

async function SessionsCard({ actor, costs }: { actor: Actor; costs: Costs }): Promise<ReactNode> {
  const { items } = await mostExpensiveSessions(actor, { ...costs.filters, limit: 6 });
  if (items.length === 0) return null;
  const usd = usdColumn(items.map(({ cost_usd }) => cost_usd));
  return (
    <Card title="Most expensive sessions" description="The reasons are those of each whole session." flush>
      <ul className="divide-y">
        {items.map(({ team, session, title, captures, unpriced, cost_usd, started_at, why }) => (
          <li key={`${team} ${session}`}>
            <TextLink
              href={sessionHref({ team, session })}
              className="flex items-start gap-3 px-4 py-2 -outline-offset-2 hover:bg-subtle"
            >
              <span className="min-w-0 flex-1">
                <span className="block truncate font-medium">{title || `Session ${session}`}</span>
                <span className="block truncate text-xs text-muted">
                  {team} · {plural(captures, 'capture')}
                  {unpriced > 0 && `, ${formatCount(unpriced)} unpriced`} · <Time value={started_at} />
                </span>
                {why && <span className="mt-1 block text-xs/5 wrap-anywhere">{why}</span>}
              </span>
              <span className="font-medium tabular-nums">{usd(cost_usd)}</span>
            </TextLink>
          </li>
        ))}
      </ul>
    </Card>
  );
}

interface WhatIfAnswerProps {
  actor: Actor;
  costs: Costs;
  on: string;
}

async function WhatIfAnswer({ actor, costs, on }: WhatIfAnswerProps): Promise<ReactNode> {
  const result = await attempt(whatIf(actor, { ...costs.filters, on }));
  if (result.error !== undefined) return <Notice tone="warn">{result.error}</Notice>;
  const { cost_usd, actual_usd, uncached_usd, captures, unpriced, left_out } = result.value;
  const change = changePct(cost_usd, actual_usd);
  return (
    <div role="status" className="flex flex-col gap-1 tabular-nums">
      {captures > 0 && (
        <>
          <p>
            <span className="text-xl font-semibold tracking-tight">{formatUsd(cost_usd)}</span> in place of{' '}
            <TextLink href={capturesBehindHref(costs.params)}>{formatUsd(actual_usd)}</TextLink>
            {change !== null && ` (${formatPercentDelta(change)})`}
          </p>
          <p className="text-muted">With no caching it would be {formatUsd(uncached_usd)}.</p>
        </>
      )}
      {unpriced.captures > 0 && (
        <p className="text-muted">
          <TextLink href={capturesBehindHref(costs.params, { usage: 'unpriced' })}>
            {plural(unpriced.captures, 'unpriced capture')}
          </TextLink>{' '}
          would add {formatUsd(unpriced.cost_usd)}.
        </p>
      )}
      {left_out.length > 0 && <p className="text-xs text-muted">{describeLeftOut(left_out)}</p>}
      <p className="text-xs text-muted">Another model counts tokens differently, and may need more or fewer turns.</p>
    </div>
  );
}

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
      <CostHighlights costs={costs} outlook={await forecastCosts(actor, costs.filters)} />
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
