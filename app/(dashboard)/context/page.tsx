import { CircleCheck, Layers } from 'lucide-react';
import { type ReactNode, Suspense } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import { loadPage, type RouteProps } from '@/app/_server/route-props';
import { viewerZone } from '@/app/_server/viewer';
import { loadCaptureParams } from '@/app/(dashboard)/captures/params';
import { CostFilters } from '@/app/(dashboard)/costs/cost-controls';
import { Swatch } from '@/components/chart/chart-frame';
import { KindBar, kindSeries } from '@/components/context/token-split';
import { LoadFailure } from '@/components/filters/load-failure';
import { PinZone } from '@/components/filters/range-filter';
import { resolveRange } from '@/components/filters/range-params';
import { UrlPager } from '@/components/filters/url-controls';
import { ButtonLink } from '@/components/ui/button';
import { Card, EmptyState } from '@/components/ui/card';
import { Stat, Stats } from '@/components/ui/figures';
import { Page } from '@/components/ui/page';
import { Skeleton } from '@/components/ui/progress';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import type { FindingQuery } from '@/core/captures/filters';
import {
  coverageNote,
  type FindingReport,
  possibleSaving,
  savingPeriod,
  spentOnFindings,
} from '@/core/context/findings/finding';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatCount, formatShare } from '@/core/format/number';
import { pageOf } from '@/core/page-of';
import { captureFacets } from '@/services/captures/capture-facets';
import { getFindings } from '@/services/context/get-findings';
import { AuditRefresh, AuditTime } from './audit-time';
import { FindingList } from './finding-list';

const PAGE_SIZE = 100;
const UNRECORDED =
  'Unrecorded is what logs and traces leave out, mostly the client’s system prompt and tool list. Calls through the gateway show all of it.';

function Totals({ report }: { report: FindingReport }): ReactNode {
  const { items, input_tokens, recent_spent_usd, spent_usd } = report;
  const wasted = spentOnFindings(items);
  const total = sum(Object.values(input_tokens));
  const ended = items.filter(({ cost_usd }) => cost_usd === 0).length;
  const unpriced = items.filter(({ cost_usd }) => cost_usd === null).length;
  return (
    <>
      <Stats>
        <Stat
          label="Possible saving a month"
          value={formatUsd(possibleSaving(items))}
          hint={
            unpriced > 0
              ? `Not counting ${formatCount(unpriced)} unpriced`
              : `Of ${formatUsd(recent_spent_usd)} spent on traffic in ${savingPeriod(report)}`
          }
        />
        <Stat
          label="Cost of findings in this range"
          value={formatUsd(wasted)}
          hint={spent_usd > 0 && `${formatShare(wasted / spent_usd)} of ${formatUsd(spent_usd)} spent on traffic`}
        />
        <Stat
          label="Findings"
          value={formatCount(items.length)}
          hint={
            ended > 0 && `${formatCount(items.length - ended)} with a saving, ${formatCount(ended)} with no recent cost`
          }
        />
        <Stat label="Input tokens" value={formatCompact(total)} />
      </Stats>
      {total > 0 && (
        <Card title="Where input tokens go" description={input_tokens.unrecorded > 0 && UNRECORDED}>
          <div className="-mt-3">
            <KindBar tokens={input_tokens} />
          </div>
          <ul className="flex flex-wrap gap-x-4 gap-y-1 text-xs">
            {kindSeries(input_tokens).map(({ kind, label, color }) => (
              <li key={kind} className="flex items-center gap-1.5">
                <Swatch color={color} /> {label}{' '}
                <span className="text-muted">{formatShare(input_tokens[kind] / total)}</span>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}

interface AuditReportProps {
  actor: Actor;
  query: FindingQuery;
  page: number;
}

async function AuditReport({ actor, query, page }: AuditReportProps): Promise<ReactNode> {
  const result = await attempt(getFindings(actor, query, { reader: 'page' }));
  if (result.error !== undefined) {
    return <LoadFailure page="/context" failure={result} />;
  }
  return (
    <>
      <Findings report={result.value} page={page} />
      <AuditRefresh report={result.value} />
    </>
  );
}

function Findings({ report, page }: { report: FindingReport; page: number }): ReactNode {
  if (report.items.length === 0 && report.updating) {
    return (
      <Card>
        <EmptyState icon={<Layers />} title="Reading the traffic">
          The findings will show here in a few seconds.
        </EmptyState>
      </Card>
    );
  }
  if (report.captures === 0 && report.items.length === 0) {
    return (
      <Card>
        <EmptyState
          icon={<Layers />}
          title="No traffic to audit here"
          action={<ButtonLink href="/">Connect an agent</ButtonLink>}
        >
          The audit reads the prompts of real traffic. It leaves out benchmark runs. <AuditTime report={report} />
        </EmptyState>
      </Card>
    );
  }
  const { items, paging } = pageOf(report.items, page, PAGE_SIZE);
  return (
    <>
      {(report.as_of !== null || report.updating) && (
        <p role="status" className="text-sm text-muted">
          <AuditTime report={report} />
        </p>
      )}
      <Totals report={report} />
      <Card title="Findings, the largest saving first" description={coverageNote(report)} flush>
        {report.items.length > 0 ? (
          <FindingList findings={items} />
        ) : (
          <EmptyState icon={<CircleCheck />} title="No waste found">
            The audit looked for unused and hidden tools, bloat, repeated text, oversized results, expired caches and
            long histories.
          </EmptyState>
        )}
        <UrlPager param="page" label="findings" paging={paging} />
      </Card>
    </>
  );
}

export default async function ContextPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const params = await loadCaptureParams(searchParams);
  const { team, model, project, user } = params;
  const query = { team, model, project, user, ...resolveRange(params, await viewerZone()) } as FindingQuery;
  return (
    <Page title="Context" description="What fills your agents’ prompts, and what you pay for without needing it.">
      <PinZone params={params} />
      <CostFilters facets={await captureFacets(actor)} fallback="all" realOnly />
      <Suspense fallback={<Skeleton label="Reading the traffic" />}>
        <AuditReport actor={actor} query={query} page={(await loadPage(searchParams)).page} />
      </Suspense>
    </Page>
  );
}
