import { Gauge } from 'lucide-react';
import { type ReactNode, Suspense } from 'react';
import { StandingRegression } from '@/app/(dashboard)/benchmarks/standing-regression';
import { RecentLoops } from '@/app/(dashboard)/loops/recent-loops';
import { RunsCard } from '@/app/(dashboard)/runs/runs-card';
import { OutcomeBanner } from '@/components/comparison/outcome-banner';
import { InlineCode } from '@/components/text/code-block';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Skeleton } from '@/components/ui/skeleton';
import type { Actor } from '@/core/access/actor';
import { historyPoints } from '@/core/runs/history';
import { tradeOffs } from '@/core/runs/trade-offs';
import { may } from '@/services/authorize';
import type { BenchmarkListing } from '@/services/history/list-benchmarks';
import { listStandings } from '@/services/history/list-standings';
import { BenchmarkNotices } from './benchmark-notices';
import { HistoryCharts } from './history-charts';
import { loadHistory } from './load-history';
import type { BenchmarkParams } from './params';
import { PromptGrid } from './prompt-grid';
import { TradeOffCard } from './trade-off-card';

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
