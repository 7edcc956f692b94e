import type { ReactNode } from 'react';
import { WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { proposalHref } from '@/core/links';
import { isGoing, type Loop } from '@/core/loops/loop';
import { describeStop } from '@/core/loops/wording';
import { describeEffect, STAGE_LABELS } from '@/core/proposals/wording';

/** What it is doing, or how it ended. */
export function LoopNotice({ loop }: { loop: Loop }): ReactNode {
  const { status, stage, proposal, message } = loop;
  if (isGoing(status)) {
    return (
      <>
        <AutoRefresh />
        {status === 'queued' && <WorkerNotice />}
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
