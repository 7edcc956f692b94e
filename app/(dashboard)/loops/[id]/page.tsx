import type { ReactNode } from 'react';
import { orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { cancel } from '@/app/(dashboard)/loops/actions';
import { LoopBadge } from '@/app/(dashboard)/loops/loop-badge';
import { ResumeLoopButton } from '@/app/(dashboard)/loops/loop-dialogs';
import { describeEdits } from '@/app/(dashboard)/proposals/_detail/proposed-edit';
import { WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { SimulatedBadge } from '@/components/capture/model-name';
import { CodeBlock } from '@/components/text/code-block';
import { withCode } from '@/components/text/with-code';
import { ActionButton } from '@/components/ui/action-button';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Disclosure } from '@/components/ui/disclosure';
import { Stat, Stats } from '@/components/ui/figures';
import { Notice } from '@/components/ui/notice';
import { Page } from '@/components/ui/page';
import { Progress } from '@/components/ui/progress';
import { AutoRefresh } from '@/components/ui/refresh';
import { TextLink } from '@/components/ui/text-link';
import type { Tone } from '@/components/ui/tone';
import { Time } from '@/components/viewer/time';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatScore, plural, UNKNOWN } from '@/core/format/number';
import { benchmarkHref, proposalHref, runHref } from '@/core/links';
import { budgetUsed, isGoing, type Loop, type LoopCandidate, type LoopPoint } from '@/core/loops/loop';
import { CANDIDATE_LABELS, describeBudget, describeStop } from '@/core/loops/wording';
import { describeEffect, STAGE_LABELS } from '@/core/proposals/wording';
import { may } from '@/services/authorize';
import { getLoop } from '@/services/loops/get-loop';
import { LoopChart } from './loop-chart';

const TONES: Record<LoopCandidate['status'], Tone> = {
  testing: 'accent',
  kept: 'good',
  outdone: 'neutral',
  discarded: 'neutral',
};

function Candidate({ round, status, point, reason, rationale, edits }: LoopCandidate): ReactNode {
  return (
    <li className="flex flex-col gap-1 px-4 py-3 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-2">
        <span className="font-medium">Round {round}</span>
        <Badge tone={TONES[status]}>{CANDIDATE_LABELS[status]}</Badge>
        {point && (
          <span className="ml-auto text-muted tabular-nums">
            {point.partial && 'About '}
            {formatScore(point.score)} points, {formatCompact(point.tokens)} tokens
          </span>
        )}
      </p>
      {reason && <p>{reason}</p>}
      {rationale && <p className="line-clamp-4 text-muted">{withCode(rationale)}</p>}
      {edits.length > 0 && (
        <Disclosure summary={plural(edits.length, 'edit')} summaryClassName="text-muted">
          <CodeBlock code={describeEdits(edits)} />
        </Disclosure>
      )}
    </li>
  );
}

function CandidateList({ history }: { history: LoopCandidate[] }): ReactNode {
  return (
    <Card title="Candidates" description="Each is an edit of the best version before it." flush>
      <ol className="divide-y">
        {history.map((candidate, index) => (
          <Candidate key={index} {...candidate} />
        ))}
      </ol>
    </Card>
  );
}

/** What it is doing, or how it ended. */
function LoopNotice({ loop }: { loop: Loop }): ReactNode {
  const { status, stage, proposal, message } = loop;
  if (isGoing(status)) {
    return (
      <>
        <AutoRefresh />
        {status === 'queued' && <WorkerNotice team={loop.team} />}
        <Notice title={`${STAGE_LABELS[status === 'queued' ? 'queued' : (stage ?? 'queued')]}…`}>
          You can leave this page. No file changes until you approve the proposal.
        </Notice>
      </>
    );
  }
  if (status !== 'finished') {
    return (
      <Notice
        tone={status === 'failed' ? 'bad' : 'warn'}
        title={status === 'failed' ? 'It could not go on' : 'The process that ran it ended'}
      >
        {message} Resume it to go on from here, with the edits that it has.
      </Notice>
    );
  }
  if (!proposal) return <Notice>{describeStop(loop)}</Notice>;
  const isPending = proposal.status === 'pending';
  return (
    <Notice tone={isPending ? 'good' : 'neutral'} title={describeStop(loop)}>
      <p>
        {proposal.effect && describeEffect(proposal.effect, proposal.held_out)}{' '}
        {proposal.flags.find(({ kind }) => kind === 'not_scored_on_test')?.message}{' '}
        {!isPending && `The proposal is ${proposal.status}.`} {proposal.reason}
      </p>
      <ButtonLink className="mt-2" variant={isPending ? 'primary' : 'secondary'} href={proposalHref(proposal.id)}>
        {isPending ? 'Review the proposal' : 'See the proposal'}
      </ButtonLink>
    </Notice>
  );
}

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
        hint={`Target ${formatScore(target)}; without the test prompts`}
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
