import { Gauge } from 'lucide-react';
import { type ReactNode, Suspense } from 'react';
import { StandingRegression } from '@/app/(dashboard)/benchmarks/standing-regression';
import { RecentLoops } from '@/app/(dashboard)/loops/recent-loops';
import { RunsCard } from '@/app/(dashboard)/runs/runs-card';
import { WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { OutcomeBanner } from '@/components/comparison/verdict';
import { InlineCode } from '@/components/text/code-block';
import { ButtonLink } from '@/components/ui/button';
import { Card, EmptyState } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Skeleton } from '@/components/ui/progress';
import { AutoRefresh } from '@/components/ui/refresh';
import type { Actor } from '@/core/access/actor';
import type { ComparisonOutcome } from '@/core/comparisons/comparison';
import { formatCount, plural } from '@/core/format/number';
import { runHref } from '@/core/links';
import { historyPoints } from '@/core/runs/history';
import { isActive, type RunListing } from '@/core/runs/run';
import { tradeOffs } from '@/core/runs/trade-offs';
import { may } from '@/services/authorize';
import { getHistoryVerdicts } from '@/services/comparisons/history-verdicts';
import { getBenchmarkHistory } from '@/services/history/benchmark-history';
import type { BenchmarkListing } from '@/services/history/list-benchmarks';
import { listStandings } from '@/services/history/list-standings';
import { HistoryCharts, TradeOffCard } from './history-charts';
import { type BenchmarkParams, PromptGrid } from './prompt-grid';

interface History {
  /** The history itself, oldest first. */
  main: RunListing[];
  /** With the other models, versions and baselines of the same stretch of time. */
  all: RunListing[];
  outcomes: Map<string, ComparisonOutcome>;
}

async function loadHistory(actor: Actor, id: string, last: number): Promise<History> {
  const main = await getBenchmarkHistory(actor, id, { limit: last });
  const everything = await getBenchmarkHistory(actor, id, {
    variants: true,
    since: new Date(main[0]?.created_at ?? 0),
  });
  const beside = everything.filter((run) => run.variant !== null);
  const all = [...main, ...beside].sort((a, b) => a.created_at.localeCompare(b.created_at));
  const outcomes = await getHistoryVerdicts(
    actor,
    id,
    all.map((run) => run.id),
  );
  // An imported run has no verdict until a history has shown it.
  const judged = (run: RunListing): RunListing => {
    const outcome = outcomes.get(run.id);
    return outcome?.shared_prompts ? { ...run, baseline_id: outcome.baseline_id, verdict: outcome.verdict } : run;
  };
  return { main: main.map(judged), all: all.map(judged), outcomes };
}

/** What keeps the benchmark from running, and the run that is under way. */
function BenchmarkNotices({ benchmark, runs }: { benchmark: BenchmarkListing; runs: RunListing[] }): ReactNode {
  const { path, file, schedule } = benchmark;
  const active = runs.find(({ status }) => isActive(status));
  return (
    <>
      {file?.problem && (
        <Notice tone="bad" title="This benchmark cannot run until its file is fixed">
          <pre className="mt-1 font-mono text-xs/5 whitespace-pre-wrap">{file.problem}</pre>
        </Notice>
      )}
      {path !== null && file === null && (
        <Notice>Its file is not in this server’s workspace, so it cannot be started from here.</Notice>
      )}
      {schedule?.error && (
        <Notice tone="warn" title="The last scheduled run could not start">
          {schedule.error}
        </Notice>
      )}
      {active?.status === 'queued' && <WorkerNotice team={benchmark.team} />}
      {active && (
        <Notice
          tone="accent"
          title={`${active.name} is ${active.status}`}
          action={
            <ButtonLink className="self-center" href={runHref(active.id)}>
              Watch
            </ButtonLink>
          }
        >
          <AutoRefresh everyMs={3000} />
          {formatCount(active.trials)} of {plural(active.planned_trials ?? 0, 'trial')} done.
        </Notice>
      )}
    </>
  );
}

interface HistoryViewProps {
  actor: Actor;
  benchmark: BenchmarkListing;
  query: BenchmarkParams;
}

/** The first view of many imported runs has to compare them all, so the page does not wait for this. */
export async function HistoryView({ actor, benchmark, query }: HistoryViewProps): Promise<ReactNode> {
  const { id, baseline_id } = benchmark;
  const { main, all, outcomes } = await loadHistory(actor, id, query.last);
  const [standing] = await listStandings(actor, id);
  const points = historyPoints(main);
  const judged = main.findLast(({ status }) => status === 'complete');
  const outcome = judged && outcomes.get(judged.id);
  const mayChange = may(actor, 'change', benchmark.team);
  const pinned = all.find((run) => run.id === baseline_id)?.name ?? 'an older run';
  return (
    <>
      <BenchmarkNotices benchmark={benchmark} runs={all} />
      {judged && outcome && <OutcomeBanner outcome={outcome} run={judged} />}
      {standing && <StandingRegression actor={actor} standing={standing} />}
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
              : 'Each run is compared with the one before it, unless that has regressed or you pin a baseline.'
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
    </>
  );
}
