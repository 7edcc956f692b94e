import { Circle, CircleCheck, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { InlineCode } from '@/components/text/code-block';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Progress } from '@/components/ui/progress';
import { AutoRefresh } from '@/components/ui/refresh';
import { Time } from '@/components/viewer/time';
import { formatCount, plural } from '@/core/format/number';
import { benchmarkHref } from '@/core/links';
import { type Proposal, STAGES, type Stage } from '@/core/proposals/proposal';
import { describeSpend, STAGE_LABELS } from '@/core/proposals/wording';

function stagesOf({ origin, stage, parent_id, source }: Proposal): Stage[] {
  const first: Stage[] = source ? ['baseline', 'writing'] : ['writing', 'screening'];
  const usual: Stage[] = [...(origin === 'model' && parent_id === null ? first : []), 'validating'];
  return STAGES.filter((each) => each === stage || usual.includes(each));
}

function StageIcon({ ahead }: { ahead: number }): ReactNode {
  if (ahead === 0) return <LoaderCircle className="animate-spin text-accent" />;
  return ahead < 0 ? <CircleCheck className="text-good" /> : <Circle />;
}

export function ProgressCard({ proposal }: { proposal: Proposal }): ReactNode {
  const { stage, progress } = proposal;
  const stages = stagesOf(proposal);
  const current = stages.indexOf(stage ?? 'queued');
  return (
    <>
      <AutoRefresh />
      {stage === 'queued' && <WorkerNotice team={proposal.team} />}
      <Card title="Preparing" description={`Spent so far: ${describeSpend(proposal)}. You can leave this page.`}>
        <ol className="mb-3 flex flex-col gap-2">
          {stages.map((each, index) => (
            <li
              key={each}
              aria-current={index === current ? 'step' : undefined}
              className="flex items-center gap-2 text-muted aria-[current]:text-ink"
            >
              <StageIcon ahead={index - current} />
              {STAGE_LABELS[each]}
              {index === current && progress && (
                <span className="ml-auto text-muted tabular-nums">
                  {formatCount(progress.trials)} of {plural(progress.planned_trials, 'trial')}
                </span>
              )}
            </li>
          ))}
        </ol>
        <Progress label="Progress of this stage" value={progress ? progress.trials / progress.planned_trials : 0} />
      </Card>
    </>
  );
}

function WhereItWent({ proposal: { written_path, files, branch, commit } }: { proposal: Proposal }): ReactNode {
  if (branch) {
    return (
      <>
        It was committed to the branch <InlineCode>{branch}</InlineCode> as{' '}
        <InlineCode>{commit?.slice(0, 8)}</InlineCode>. It becomes the current version when the work tree has it, as
        after a merge.
      </>
    );
  }
  if (!written_path)
    return "This server has no checkout of the skill. Download the patch, and apply it in the skill's folder.";
  return (
    <>
      It was written to <InlineCode>{written_path}</InlineCode>. Commit the{' '}
      {files.length > 1 ? `${files.length} files` : 'file'}, and run the benchmark again.
    </>
  );
}

/** What has become of a proposal that is neither being prepared nor waiting. */
export function StatusNotice({ proposal, benchmarkId }: { proposal: Proposal; benchmarkId: string | null }): ReactNode {
  const { status, reason, decided_by, decided_at, approved_version, base_version } = proposal;
  const decision = decided_at && (
    <>
      by {decided_by}, <Time value={decided_at} full />
    </>
  );
  switch (status) {
    case 'approved':
      return (
        <Notice
          tone="good"
          title={
            <>
              Approved as v{approved_version} {decision}
            </>
          }
          action={benchmarkId && <ButtonLink href={benchmarkHref(benchmarkId)}>Go to benchmark</ButtonLink>}
        >
          <WhereItWent proposal={proposal} />
        </Notice>
      );
    case 'rejected':
      return <Notice title={<>Rejected {decision}</>}>{reason ?? 'No reason was given.'}</Notice>;
    case 'discarded':
      return <Notice title="Discarded">{reason}</Notice>;
    case 'failed':
      if (proposal.cancelled)
        return <Notice title={<>Cancelled {decision}</>}>It was stopped before its test had ended.</Notice>;
      return (
        <Notice tone="bad" title="It could not be finished">
          {reason}
        </Notice>
      );
    case 'stale':
      return (
        <Notice tone="warn" title={`The skill has changed since v${base_version}`}>
          These figures no longer apply.{' '}
          {proposal.conflicts.length > 0
            ? 'Choose “Edit and test” to settle the conflicts below, and have the result tested.'
            : 'Rebase the edit to have it tested on the current version.'}
        </Notice>
      );
    default:
      return null;
  }
}
