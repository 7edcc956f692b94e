import type { ReactNode } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { CandidateList } from '@/app/(dashboard)/loops/_detail/candidate-list';
import { LoopChart } from '@/app/(dashboard)/loops/_detail/loop-chart';
import { LoopNotice } from '@/app/(dashboard)/loops/_detail/loop-notice';
import { cancel } from '@/app/(dashboard)/loops/actions';
import { LoopBadge } from '@/app/(dashboard)/loops/loop-badge';
import { ResumeLoopButton } from '@/app/(dashboard)/loops/resume-loop-button';
import { SimulatedBadge } from '@/components/capture/model-name';
import { ActionButton } from '@/components/ui/action-button';
import { Page } from '@/components/ui/page';
import { Progress } from '@/components/ui/progress';
import { Stat, Stats } from '@/components/ui/stat';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatScore, UNKNOWN } from '@/core/format/number';
import { benchmarkHref, runHref } from '@/core/links';
import { budgetUsed, isGoing, type Loop, type LoopPoint } from '@/core/loops/loop';
import { describeBudget } from '@/core/loops/wording';
import { may } from '@/services/authorize';
import { getLoop } from '@/services/loops/get-loop';

function Figures({ loop }: { loop: Loop }): ReactNode {
  const { start, best, target, rounds, max_rounds, spent_usd, spent_tokens, unpriced_tokens } = loop;
  const move = (show: (point: LoopPoint) => string): string =>
    start ? `${show(start)} → ${show(best ?? start)}` : UNKNOWN;
  const spent =
    spent_usd === null && unpriced_tokens > 0 ? `${formatCompact(spent_tokens)} tokens` : formatUsd(spent_usd ?? 0);
  const budget = (
    <div className="flex flex-col gap-1">
      {describeBudget(loop)}
      <Progress label="Budget used" value={budgetUsed(loop)} />
    </div>
  );
  return (
    <Stats>
      <Stat
        label="Score"
        value={move(({ score }) => formatScore(score))}
        hint={`Target ${formatScore(target)}; test prompts aside`}
      />
      <Stat label="Tokens" value={move(({ tokens }) => formatCompact(tokens))} hint="For one trial of each prompt" />
      <Stat label="Rounds" value={rounds} hint={`Of at most ${max_rounds}`} />
      <Stat label="Spent" value={spent} hint={budget} />
    </Stats>
  );
}

export default async function LoopPage({ params }: RouteProps<'id'>): Promise<ReactNode> {
  const actor = await requireActor();
  const loop = await orNotFound(getLoop(actor, (await params).id));
  const { id, team, skill, status, model, benchmark_id, run_id, created_by, created_at, start, history } = loop;
  const actions = status !== 'finished' && may(actor, 'change', team) && (
    <>
      <ActionButton action={cancel.bind(null, id)}>Cancel the loop</ActionButton>
      {!isGoing(status) && <ResumeLoopButton id={id} />}
    </>
  );
  return (
    <Page
      title={skill ? `Loop on ${skill}` : 'Loop'}
      parent={{ href: '/loops', label: 'Loops' }}
      actions={actions}
      badges={
        <>
          <LoopBadge loop={loop} />
          <SimulatedBadge model={model} />
        </>
      }
      description={
        <>
          From <TextLink href={runHref(run_id)}>a run</TextLink> of{' '}
          <TextLink href={benchmark_id ? benchmarkHref(benchmark_id) : '/benchmarks'}>its benchmark</TextLink> ·{' '}
          {created_by}, <Time value={created_at} />
        </>
      }
    >
      <LoopNotice loop={loop} />
      <Figures loop={loop} />
      {start && history.length > 0 && (
        <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
          <CandidateList history={history} />
          <LoopChart
            start={start}
            target={loop.target}
            history={history.map(({ round, status, point }) => ({ round, status, point }))}
          />
        </div>
      )}
    </Page>
  );
}
