import type { ReactNode } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { SuggestFixButton } from '@/app/(dashboard)/proposals/suggest-fix-button';
import { AgentsCard } from '@/app/(dashboard)/runs/_detail/agents-card';
import { loadPromptParams, PromptList } from '@/app/(dashboard)/runs/_detail/prompt-list';
import { RunFigures } from '@/app/(dashboard)/runs/_detail/run-figures';
import { RunProgressCard, StoppedNotice } from '@/app/(dashboard)/runs/_detail/run-progress';
import { RunsCard } from '@/app/(dashboard)/runs/runs-card';
import { RunModel } from '@/components/capture/model-name';
import { OutcomeBanner } from '@/components/comparison/verdict';
import { LoadingTable } from '@/components/run/loading-table';
import { RunStatus, SkillVersions } from '@/components/run/run-labels';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Page } from '@/components/ui/page';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Actor } from '@/core/access/actor';
import type { ComparisonOutcome } from '@/core/comparisons/comparison';
import { compareLoading } from '@/core/comparisons/connector-loading';
import { LIMITS } from '@/core/limits';
import { benchmarkHref, runHref } from '@/core/links';
import { agentRows } from '@/core/runs/agent-rows';
import { isActive, type PromptSummary, type RunListing } from '@/core/runs/run';
import type { TrialResult } from '@/core/runs/trial-result';
import { may } from '@/services/authorize';
import { getHistoryVerdicts } from '@/services/comparisons/history-verdicts';
import { type BenchmarkListing, listBenchmarks } from '@/services/history/list-benchmarks';
import { getRunWithTrials } from '@/services/runs/get-run';
import { listRuns } from '@/services/runs/list-runs';
import { getRunProgress, isBusy, type RunProgress } from '@/services/runs/run-progress';

interface RunView {
  /** Without its prompts, since whatever a client component is given goes to the browser whole. */
  run: RunListing;
  prompts: PromptSummary[];
  trials: TrialResult[];
  /** The run with those that were started beside it, in the order in which they run. */
  group: RunListing[];
  /** The progress of each of those, while any has work left. */
  busy: RunProgress[] | null;
  benchmark: BenchmarkListing | undefined;
  outcome: ComparisonOutcome | undefined;
}

async function loadGroup(actor: Actor, run: RunListing): Promise<RunListing[]> {
  const { group_id, purpose } = run;
  if (group_id === null || purpose === 'candidate' || purpose === 'confirmation' || purpose === 'draft') return [run];
  const query = { group_id, limit: LIMITS.pageSize };
  const pages = await Promise.all([listRuns(actor, query), listRuns(actor, { ...query, purpose: 'baseline' })]);
  return pages.flatMap(({ items }) => items).reverse();
}

async function loadRun(actor: Actor, id: string): Promise<RunView> {
  const { run: whole, trials } = await getRunWithTrials(actor, id);
  const { prompts, ...run } = whole;
  const [group, benchmarks] = await Promise.all([loadGroup(actor, run), listBenchmarks(actor)]);
  const progress = await getRunProgress(
    actor,
    group.map((member) => member.id),
  );
  // What was read a moment before the end still counts as busy, so that the page is rendered once more.
  const busy = progress.some(isBusy) || [run, ...group].some(({ status }) => isActive(status));
  const settled = !progress.some((member) => member.id === run.id && isBusy(member));
  const outcomes = settled && run.benchmark_id ? await getHistoryVerdicts(actor, run.benchmark_id, [run.id]) : null;
  return {
    run,
    prompts,
    trials,
    group,
    busy: busy ? progress : null,
    benchmark: benchmarks.find((benchmark) => benchmark.id === run.benchmark_id),
    outcome: outcomes?.get(run.id),
  };
}

const PURPOSES = {
  benchmark: null,
  baseline: 'Run as a baseline',
  confirmation: 'Fresh trials of a comparison',
  candidate: 'Test of a proposal',
  draft: 'Trial of drafted tests',
} as const;

const ORIGINS = { executed: null, imported: 'Imported', sent: 'Sent from another machine' } as const;

function Setup({ run }: { run: RunListing }): ReactNode {
  return (
    <span className="flex flex-wrap gap-x-4 gap-y-0.5">
      <RunModel run={run} />
      <SkillVersions run={run} />
      {run.replay_of !== null && run.replayed_calls > 0 && (
        <span>
          Replays{' '}
          <TextLink href={runHref(run.replay_of)}>
            {run.replay_of === run.baseline_id ? 'its baseline' : 'an earlier run'}
          </TextLink>
        </span>
      )}
      <span>Team {run.team}</span>
      <span>
        <Time value={run.created_at} />
        {run.started_by && ` by ${run.started_by}`}
      </span>
    </span>
  );
}

export default async function RunPage({ params, searchParams }: RouteProps<'id'>): Promise<ReactNode> {
  const actor = await requireActor();
  const { run, prompts, trials, group, busy, benchmark, outcome } = await orNotFound(loadRun(actor, (await params).id));
  const mayChange = may(actor, 'change', run.team);
  const kind = PURPOSES[run.purpose] ?? ORIGINS[run.origin];
  const agents = agentRows(group);
  const loading = compareLoading(group);
  const together = group.length > 1 && (
    <RunsCard
      title="Run together"
      description="The other agents, models, versions and baselines that were started with this run."
      runs={group}
      currentId={run.id}
    />
  );
  return (
    <Page
      title={run.name}
      tab={`Run ${run.name}`}
      parent={
        benchmark
          ? { href: benchmarkHref(benchmark.id), label: benchmark.name }
          : { href: '/benchmarks', label: 'Benchmarks' }
      }
      description={<Setup run={run} />}
      badges={
        <>
          <RunStatus run={run} />
          {kind && <Badge>{kind}</Badge>}
        </>
      }
      actions={
        <>
          <ButtonLink href={capturesHref({ run: run.id })}>Captures</ButtonLink>
          {mayChange && <SuggestFixButton run={run} />}
        </>
      }
    >
      {busy ? (
        <RunProgressCard run={run} progress={busy} mayChange={mayChange} />
      ) : (
        <StoppedNotice run={run} group={group} mayChange={mayChange} />
      )}
      {outcome && <OutcomeBanner outcome={outcome} run={run} />}
      {run.trials > 0 && <RunFigures run={run} />}
      {loading && (
        <Card title="Ways to load its connectors" description={loading.headline} flush>
          <LoadingTable comparison={loading} currentId={run.id} />
        </Card>
      )}
      {agents.length > 0 ? <AgentsCard rows={agents} currentId={run.id} /> : !loading && together}
      <PromptList run={run} prompts={prompts} trials={trials} params={await loadPromptParams(searchParams)} />
      {(agents.length > 0 || loading) && together}
    </Page>
  );
}
