import type { ReactNode } from 'react';
import { InlineCode } from '@/components/text/code-block';
import { ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/viewer/time';
import { benchmarkHref } from '@/core/links';
import type { Proposal } from '@/core/proposals/proposal';

/** What has become of a proposal that is neither being prepared nor waiting. */
export function StatusNotice({ proposal, benchmarkId }: { proposal: Proposal; benchmarkId: string | null }): ReactNode {
  const { status, reason, decided_by, decided_at, approved_version, written_path, base_version } = proposal;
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
          {written_path ? (
            <>
              It was written to <InlineCode>{written_path}</InlineCode>. Commit the file, and run the benchmark again.
            </>
          ) : (
            "This server has no checkout of the skill. Download the patch, and apply it in the skill's folder."
          )}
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
