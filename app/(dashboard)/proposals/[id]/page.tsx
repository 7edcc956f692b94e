import type { ReactNode } from 'react';
import { attempt, orNotFound } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import { loadPage, type RouteProps } from '@/app/_server/route-props';
import { DecisionButtons } from '@/app/(dashboard)/proposals/_detail/decision-buttons';
import { ChangedPrompts, Evidence, MeasuredEffect } from '@/app/(dashboard)/proposals/_detail/measured-effect';
import { Moments } from '@/app/(dashboard)/proposals/_detail/moments';
import { Conflicts, ProposedEdit } from '@/app/(dashboard)/proposals/_detail/proposed-edit';
import { ProgressCard, StatusNotice } from '@/app/(dashboard)/proposals/_detail/status-notice';
import { FixOutcome } from '@/app/(dashboard)/proposals/fix-outcomes';
import { ProposalBadges } from '@/app/(dashboard)/proposals/status-badge';
import { SimulatedBadge } from '@/components/capture/model-name';
import { Card } from '@/components/ui/card';
import { Page } from '@/components/ui/page';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import { loopHref, proposalHref, runHref, skillHref } from '@/core/links';
import { type Proposal, withoutPrompts } from '@/core/proposals/proposal';
import { describeSource, describeSpend } from '@/core/proposals/wording';
import { may } from '@/services/authorize';
import { listLoops } from '@/services/loops/get-loop';
import { planApproval } from '@/services/proposals/decide-proposal';
import { getProposalWithChanges } from '@/services/proposals/get-proposal';
import { requireRunRow } from '@/services/runs/run-rows';

function Provenance({ proposal, run, loopId }: { proposal: Proposal; run: string; loopId?: string }): ReactNode {
  const { skill, team, base_version, run_id, parent_id, origin, created_by, created_at, status, effect } = proposal;
  const link = (href: string, text: string): ReactNode => <TextLink href={href}>{text}</TextLink>;
  return (
    <>
      For {link(skillHref({ name: skill, team }), `${skill} v${base_version}`)}, from{' '}
      {proposal.source ? describeSource(proposal.source) : <>the run {link(runHref(run_id), run)}</>}
      {loopId && <>, by {link(loopHref(loopId), 'a loop')}</>}
      {parent_id && (
        <>
          , {origin === 'routing' || origin === 'model' ? 'made' : origin} from{' '}
          {link(proposalHref(parent_id), 'an earlier proposal')}
        </>
      )}{' '}
      · {created_by}, <Time value={created_at} />
      {status !== 'preparing' && !effect && ` · It cost ${describeSpend(proposal)}`}
    </>
  );
}

export default async function ProposalPage({ params, searchParams }: RouteProps<'id'>): Promise<ReactNode> {
  const actor = await requireActor();
  const detail = await orNotFound(getProposalWithChanges(actor, (await params).id));
  const { proposal } = detail;
  const {
    diff: _diff,
    edits: _edits,
    comparison: _comparison,
    files: _files,
    source,
    evidence,
    conflicts,
    ...listing
  } = proposal;
  const { skill, team, status, objective, effect, model } = listing;
  const mayChange = may(actor, 'change', team);
  const [run, [loop], approval] = await Promise.all([
    requireRunRow(actor, proposal.run_id),
    listLoops(actor, { proposal: proposal.id }),
    mayChange && status === 'pending' ? attempt(planApproval(actor, proposal.id)) : null,
  ]);
  return (
    <Page
      title={`${objective === 'tokens' ? 'A saving' : 'A fix'} for ${skill}`}
      parent={{ href: '/proposals', label: 'Proposals' }}
      description={<Provenance proposal={proposal} run={run.name} loopId={loop?.id} />}
      badges={
        <>
          <ProposalBadges proposal={proposal} />
          <SimulatedBadge model={model} />
        </>
      }
      actions={
        mayChange && (
          <DecisionButtons
            proposal={withoutPrompts(listing)}
            hasEdit={detail.changes !== null}
            hasConflicts={conflicts.length > 0}
            approval={approval}
          />
        )
      }
    >
      {status === 'preparing' ? (
        <ProgressCard proposal={proposal} />
      ) : (
        <>
          <StatusNotice proposal={proposal} benchmarkId={run.benchmark_id} />
          {source?.recurrence && (
            <Card title="In real traffic since">
              <FixOutcome source={source} />
            </Card>
          )}
          <Conflicts conflicts={conflicts} baseVersion={proposal.base_version} />
          {effect && <MeasuredEffect proposal={proposal} effect={effect} />}
          <ProposedEdit {...detail} />
          {effect?.moments ? (
            <Moments results={effect.moments} source={source} />
          ) : (
            <div className="grid items-start gap-4 xl:grid-cols-2">
              {effect && <ChangedPrompts prompts={effect.changed} page={(await loadPage(searchParams)).page} />}
              <Evidence captures={evidence} />
            </div>
          )}
        </>
      )}
    </Page>
  );
}
