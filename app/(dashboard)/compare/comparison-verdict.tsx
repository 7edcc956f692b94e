import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { ConfirmDialog, MoreTrialsDialog } from '@/app/(dashboard)/runs/dialogs';
import { WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { VerdictBanner } from '@/components/comparison/verdict';
import { AutoRefresh } from '@/components/ui/refresh';
import type { Actor } from '@/core/access/actor';
import { type Comparison, isUnconfirmed } from '@/core/comparisons/comparison';
import { remarks } from '@/core/comparisons/remarks';
import { isActive } from '@/core/runs/run';
import { bothSides } from '@/core/runs/sides';
import { may } from '@/services/authorize';

interface ComparisonVerdictProps {
  actor: Actor;
  comparison: Comparison;
  /** Further actions. */
  children?: ReactNode;
}

/** The verdict, what limits it, and the ways to settle it. It follows fresh trials while they run. */
export function ComparisonVerdict({ actor, comparison, children }: ComparisonVerdictProps): ReactNode {
  const { verdict, headline, evidence, advice, confirmation, prompts, suggested_trials } = comparison;
  const runs = [comparison.baseline, comparison.candidate];
  const ids = bothSides((side) => comparison[side].id);
  const busy = confirmation.status !== 'idle';
  const mayRun = !busy && runs.every(({ team, origin }) => origin === 'executed' && may(actor, 'change', team));
  const approved = runs.every(({ skills }) => skills.every(({ version }) => version !== null));
  const actions = (
    <>
      {busy && <LoaderCircle role="img" aria-label="Confirming" className="animate-spin text-muted" />}
      {mayRun && confirmation.possible && (
        <ConfirmDialog ids={ids} flips={prompts.filter(isUnconfirmed).length} primary={verdict === 'inconclusive'} />
      )}
      {mayRun && approved && suggested_trials !== null && <MoreTrialsDialog ids={ids} trials={suggested_trials} />}
      {children}
    </>
  );
  return (
    <>
      {(busy || runs.some(({ status }) => isActive(status))) && <AutoRefresh everyMs={1500} />}
      <VerdictBanner verdict={verdict} headline={headline} actions={actions}>
        {evidence && <p>{evidence}</p>}
        {advice && <p>{advice}</p>}
        <p className="text-muted empty:hidden">{remarks(comparison).join(' ')}</p>
      </VerdictBanner>
      {confirmation.status === 'queued' && <WorkerNotice team={comparison.candidate.team} />}
    </>
  );
}
