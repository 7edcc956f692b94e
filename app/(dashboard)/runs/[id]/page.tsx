import type { ReactNode } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { SuggestFixButton } from '@/app/(dashboard)/proposals/suggest-fix-button';
import { AgentsCard } from '@/app/(dashboard)/runs/_detail/agents-card';
import { loadRun } from '@/app/(dashboard)/runs/_detail/load-run';
import { loadPromptParams, PromptList } from '@/app/(dashboard)/runs/_detail/prompt-list';
import { RunFigures } from '@/app/(dashboard)/runs/_detail/run-figures';
import { RunProgressCard } from '@/app/(dashboard)/runs/_detail/run-progress-card';
import { StoppedNotice } from '@/app/(dashboard)/runs/_detail/stopped-notice';
import { RunsCard } from '@/app/(dashboard)/runs/runs-card';
import { RunModel } from '@/components/capture/model-name';
import { OutcomeBanner } from '@/components/comparison/outcome-banner';
import { RunStatus } from '@/components/run/run-status';
import { SkillVersions } from '@/components/run/skill-versions';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Page } from '@/components/ui/page';
import { Time } from '@/components/viewer/time';
import { benchmarkHref } from '@/core/links';
import { agentRows } from '@/core/runs/agent-rows';
import type { RunListing } from '@/core/runs/run';
import { may } from '@/services/authorize';

const PURPOSES = {
  benchmark: null,
  baseline: 'Run as a baseline',
  confirmation: 'Fresh trials of a comparison',
  candidate: 'Test of a proposal',
} as const;

const ORIGINS = { executed: null, imported: 'Imported', sent: 'Sent from another machine' } as const;

function Setup({ run }: { run: RunListing }): ReactNode {
  return (
    <span className="flex flex-wrap gap-x-4 gap-y-0.5">
      <RunModel run={run} />
      <SkillVersions run={run} />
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
      {agents.length > 0 ? <AgentsCard rows={agents} currentId={run.id} /> : together}
      <PromptList run={run} prompts={prompts} trials={trials} params={await loadPromptParams(searchParams)} />
      {agents.length > 0 && together}
    </Page>
  );
}
