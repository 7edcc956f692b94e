import { Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { stopRun } from '@/app/(dashboard)/runs/actions';
import { ResumeDialog } from '@/app/(dashboard)/runs/dialogs';
import { stopOf, WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { ActionButton } from '@/components/ui/action-button';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Progress } from '@/components/ui/progress';
import { AutoRefresh } from '@/components/ui/refresh';
import { known, sum } from '@/core/arithmetic';
import { formatUsd } from '@/core/format/money';
import { formatCount, plural } from '@/core/format/number';
import { isActive, type RunListing } from '@/core/runs/run';
import type { RunProgress } from '@/services/runs/run-progress';

interface RunProgressCardProps {
  run: RunListing;
  /** Of the run and of those beside it. */
  progress: RunProgress[];
  mayChange: boolean;
}

export async function RunProgressCard({ run, progress, mayChange }: RunProgressCardProps): Promise<ReactNode> {
  const total = (key: 'trials' | 'planned_trials' | 'trials_passed' | 'trials_errored'): number =>
    sum(progress.map((member) => member[key] ?? 0));
  const [done, planned, passed, errored] = [
    total('trials'),
    total('planned_trials'),
    total('trials_passed'),
    total('trials_errored'),
  ];
  const spent = known(progress.map((member) => member.spent_usd));
  const trialsLeft = progress.some(({ status }) => isActive(status));
  const waiting = trialsLeft && !progress.some(({ status, comparing }) => status === 'running' || comparing);
  const workers = Math.max(0, ...progress.map((member) => member.workers));
  const facts = [
    `${formatCount(done)} of ${plural(planned, 'trial')}${progress.length > 1 ? ` in ${progress.length} runs` : ''}`,
    `${formatCount(passed)} passed`,
    `${formatCount(done - passed - errored)} failed`,
    errored > 0 && `${formatCount(errored)} errored`,
    spent.length > 0 &&
      `${formatUsd(sum(spent))} spent${run.max_cost_usd === null ? '' : ` of ${formatUsd(run.max_cost_usd)}`}`,
    workers > 0 && `on ${plural(workers, 'worker')}`,
  ];
  const cancel = mayChange && (
    <ActionButton size="sm" action={stopRun.bind(null, run.id)} icon={<Square />}>
      Cancel
    </ActionButton>
  );
  // A run that ended, or was cancelled, while the page was being read has one more refresh to come.
  const ending = progress.some(({ comparing }) => comparing)
    ? 'Comparing with the baseline, and confirming changes'
    : 'Ending';
  const working = trialsLeft ? 'Running' : ending;
  return (
    <>
      <AutoRefresh />
      {waiting && <WorkerNotice team={run.team} />}
      <Card
        title={waiting ? ((await stopOf(run.team)) ? 'Paused' : 'Waiting for a worker') : working}
        description={facts.filter(Boolean).join(' · ')}
        actions={cancel}
      >
        <Progress label="Trials done" value={trialsLeft && planned > 0 ? done / planned : null} />
      </Card>
    </>
  );
}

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
