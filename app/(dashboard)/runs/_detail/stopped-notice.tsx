import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import { formatCount, plural } from '@/core/format/number';
import type { RunListing } from '@/core/runs/run';
import { ResumeDialog } from './resume-dialog';

interface StoppedNoticeProps {
  run: RunListing;
  group: RunListing[];
  mayChange: boolean;
}

/** Why the run, or else one beside it, did not finish. It renders nothing if all did. */
export function StoppedNotice({ run, group, mayChange }: StoppedNoticeProps): ReactNode {
  const stopped = [run, ...group].find(({ status }) => status !== 'complete');
  if (!stopped) return null;
  const { id, name, origin, purpose, trials, trials_errored, planned_trials, stop_message } = stopped;
  const resumable = mayChange && origin === 'executed' && (purpose === 'benchmark' || purpose === 'baseline');
  return (
    <Notice
      tone="warn"
      title={`${id === run.id ? 'This run' : name} has ${formatCount(trials - trials_errored)} of its ${plural(planned_trials ?? trials, 'trial')} scored`}
      action={resumable && <ResumeDialog id={id} />}
    >
      {stop_message}
    </Notice>
  );
}
