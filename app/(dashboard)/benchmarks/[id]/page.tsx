import { Gauge } from 'lucide-react';
import type { Metadata } from 'next';
import type { SearchParams } from 'nuqs/server';
import { type ReactNode, Suspense } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import { BenchmarkNotices } from '@/app/(dashboard)/benchmarks/_detail/benchmark-notices';
import { HistoryCharts } from '@/app/(dashboard)/benchmarks/_detail/history-charts';
import { loadHistory } from '@/app/(dashboard)/benchmarks/_detail/load-history';
import { loadBenchmarkParams, WINDOWS } from '@/app/(dashboard)/benchmarks/_detail/params';
import { PromptGrid } from '@/app/(dashboard)/benchmarks/_detail/prompt-grid';
import { ScheduleDialog } from '@/app/(dashboard)/benchmarks/_detail/schedule-dialog';
import { TradeOffCard } from '@/app/(dashboard)/benchmarks/_detail/trade-off-card';
import { RunDialog } from '@/app/(dashboard)/benchmarks/run-dialog';
import { RecentLoops } from '@/app/(dashboard)/loops/recent-loops';
import { StartLoopButton } from '@/app/(dashboard)/loops/start-loop-button';
import { RunsCard } from '@/app/(dashboard)/runs/runs-card';
import { ModelName } from '@/components/capture/model-name';
import { BriefBanner } from '@/components/comparison/brief-banner';
import { UrlSelect } from '@/components/filters/url-controls';
import { RunStatus } from '@/components/run/run-status';
import { SkillVersions } from '@/components/run/skill-versions';
import { InlineCode } from '@/components/text/code-block';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';
import { Skeleton } from '@/components/ui/skeleton';
import { Time } from '@/components/viewer/time';
import { historyPoints } from '@/core/benchmark/history';
import { tradeOffs } from '@/core/benchmark/trade-offs';
import { routingHref } from '@/core/format/links';
import { formatCount } from '@/core/format/number';
import { may } from '@/services/access/authorize';
import { type BenchmarkListing, getBenchmark } from '@/services/benchmarks/list-benchmarks';

export const metadata: Metadata = { title: 'Benchmark' };

const WINDOW_OPTIONS = WINDOWS.map((last) => ({ value: String(last), label: `Last ${formatCount(last)} runs` }));

function About({ benchmark: { team, path, file, latest, schedule } }: { benchmark: BenchmarkListing }): ReactNode {
  return (
    <>
      {file?.description && <p className="mb-0.5 line-clamp-2">{file.description}</p>}
      <span className="flex flex-wrap gap-x-4 gap-y-0.5">
        <span>{path ?? 'Imported runs'}</span>
        {(latest ?? file)?.model && <ModelName model={(latest ?? file)?.model} />}
        {latest && <SkillVersions run={latest} />}
        <span>Team {team}</span>
        {schedule?.next_run_at && (
          <span title={`${schedule.cron} (${schedule.time_zone})`}>
            Next run <Time value={schedule.next_run_at} />
          </span>
        )}
      </span>
    </>
  );
}

interface BenchmarkPageProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<SearchParams>;
}

export default async function BenchmarkPage({ params, searchParams }: BenchmarkPageProps): Promise<ReactNode> {
  const actor = await requireActor();
  const benchmark = await orNotFound(getBenchmark(actor, (await params).id));
  const query = await loadBenchmarkParams(searchParams);
  const { id, baseline_id, latest } = benchmark;
  const { main, all, briefs } = await loadHistory(actor, id, query.last);
  const points = historyPoints(main);
  const judged = main.findLast(({ status }) => status === 'complete');
  const brief = judged && briefs.get(judged.id);
  const mayChange = may(actor, 'change', benchmark.team);
  const pinned = all.find((run) => run.id === baseline_id)?.name ?? 'an older run';
  return (
    <Page
      title={benchmark.name}
      parent={{ href: '/benchmarks', label: 'Benchmarks' }}
      badges={latest && <RunStatus run={latest} />}
      description={<About benchmark={benchmark} />}
      actions={
        <>
          {benchmark.runs > WINDOWS[0] && (
            <UrlSelect param="last" label="Runs to show" options={WINDOW_OPTIONS} value={String(query.last)} />
          )}
          {benchmark.file && <ButtonLink href={routingHref({ benchmark: id })}>Routing</ButtonLink>}
          {mayChange && (benchmark.file || benchmark.schedule) && <ScheduleDialog benchmark={benchmark} />}
          {mayChange && benchmark.path && benchmark.file?.problem === null && (
            <StartLoopButton path={benchmark.path} team={benchmark.team} />
          )}
          {mayChange && <RunDialog benchmark={benchmark} />}
        </>
      }
    >
      <BenchmarkNotices benchmark={benchmark} runs={all} />
      {judged && brief && <BriefBanner brief={brief} run={judged} />}
      <RecentLoops actor={actor} benchmark={id} />
      {points.length > 0 && (
        <>
          <HistoryCharts points={points} />
          <TradeOffCard tradeOffs={tradeOffs(historyPoints(all))} />
          <Suspense fallback={<Skeleton label="Loading the prompts" />}>
            <PromptGrid actor={actor} runs={main} params={query} />
          </Suspense>
        </>
      )}
      {all.length > 0 ? (
        <RunsCard
          title="Runs"
          description={
            baseline_id
              ? `New runs are compared with ${pinned}, the pinned baseline.`
              : 'Each run is compared with the one before it, unless you pin a baseline.'
          }
          runs={all.toReversed()}
          pinning={mayChange ? { benchmark_id: id, baseline_id } : undefined}
        />
      ) : (
        <Card>
          <EmptyState icon={<Gauge />} title="This benchmark has not run yet">
            Start it from this page or with <InlineCode>skillgauge run {benchmark.path}</InlineCode>. Its scores, costs
            and regressions then show here.
          </EmptyState>
        </Card>
      )}
    </Page>
  );
}
