import type { ReactNode } from 'react';
import { WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { SimulatedBadge } from '@/components/capture/model-name';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import { mostRelevantRun, runsOfVersion } from '@/core/comparisons/version-pairs';
import { formatScore, formatShare, plural } from '@/core/format/number';
import { runHref } from '@/core/links';
import { isActive, type RunListing } from '@/core/runs/run';
import type { SkillVersion } from '@/core/skills/skill';
import { may } from '@/services/authorize';
import { RunVersionDialog } from './run-version-dialog';

interface UnmeasuredProps {
  actor: Actor;
  version: SkillVersion;
  runs: RunListing[];
  /** A run to repeat with this version. */
  template: RunListing | undefined;
}

/** Where a version stands when there is no pair of runs to compare. */
export function Unmeasured({ actor, version: { id, version, team }, runs, template }: UnmeasuredProps): ReactNode {
  const own = runsOfVersion(runs, id);
  const active = own.find(({ status }) => isActive(status));
  const comparable = own.filter((run) => !template || run.benchmark_id === template.benchmark_id);
  const shown = active ?? mostRelevantRun(comparable, id);
  if (shown) {
    return (
      <>
        {shown.status === 'queued' && <WorkerNotice />}
        <Notice
          tone={active ? 'accent' : 'neutral'}
          title={active ? `v${version} is being run` : `v${version} scored ${formatScore(shown.score)}`}
        >
          {active && <AutoRefresh everyMs={1500} />}
          {active ? `${plural(shown.trials, 'trial')} done` : `${formatShare(shown.pass_rate)} of the prompts passed`}{' '}
          in <TextLink href={runHref(shown.id)}>{shown.name}</TextLink>. <SimulatedBadge model={shown.model} />
        </Notice>
      </>
    );
  }
  const [stopped] = comparable;
  return (
    <Notice
      tone="warn"
      title={`v${version} has no complete run${mostRelevantRun(own, id) ? ' of the same benchmark' : ''}`}
    >
      <p>
        {template
          ? `Its effect is unknown. It can be run as ${template.name} was, without changing any file.`
          : 'Its effect is unknown. Run a benchmark that uses it.'}
      </p>
      {stopped && (
        <p role="alert" className="mt-1 text-bad">
          <TextLink href={runHref(stopped.id)}>Its last run</TextLink>{' '}
          {stopped.status === 'cancelled' ? 'was cancelled.' : `did not finish. ${stopped.stop_message ?? ''}`}
        </p>
      )}
      <div className="mt-2 flex flex-wrap items-center gap-2">
        {!template && <ButtonLink href="/benchmarks">Go to the benchmarks</ButtonLink>}
        {template && may(actor, 'change', team) && (
          <RunVersionDialog run={{ id: template.id, name: template.name }} version={{ id, version }} />
        )}
      </div>
    </Notice>
  );
}
