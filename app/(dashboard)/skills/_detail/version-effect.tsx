import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { ComparisonVerdict } from '@/app/(dashboard)/compare/comparison-verdict';
import { RunVersionDialog } from '@/app/(dashboard)/runs/dialogs';
import { WorkerNotice } from '@/app/(dashboard)/runs/worker-notice';
import { SimulatedBadge } from '@/components/capture/model-name';
import { ComparisonFigures } from '@/components/comparison/comparison-figures';
import { UrlSelect } from '@/components/filters/url-controls';
import { ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { AutoRefresh } from '@/components/ui/refresh';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import { mostRelevantRun, runsOfVersion, versionPairs } from '@/core/comparisons/version-pairs';
import { formatScore, formatShare, plural } from '@/core/format/number';
import { compareHref, runHref } from '@/core/links';
import { isActive, type RunListing } from '@/core/runs/run';
import { bothSides, type Sides } from '@/core/runs/sides';
import type { SkillVersion } from '@/core/skills/skill';
import { may } from '@/services/authorize';
import { compareRuns } from '@/services/comparisons/compare-runs';
import type { SkillView } from './load-skill';

interface UnmeasuredProps {
  actor: Actor;
  version: SkillVersion;
  runs: RunListing[];
  /** A run to repeat with this version. */
  template: RunListing | undefined;
}

/** Where a version stands when there is no pair of runs to compare. */
function Unmeasured({ actor, version: { id, version, team }, runs, template }: UnmeasuredProps): ReactNode {
  const own = runsOfVersion(runs, id);
  const active = own.find(({ status }) => isActive(status));
  const comparable = own.filter((run) => !template || run.benchmark_id === template.benchmark_id);
  const shown = active ?? mostRelevantRun(comparable, id);
  if (shown) {
    return (
      <>
        {shown.status === 'queued' && <WorkerNotice team={team} />}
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
          : 'To compare it with other versions, run a benchmark that uses it.'}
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

interface MeasuredProps {
  actor: Actor;
  name: string;
  pair: Sides<RunListing>;
}

async function Measured({ actor, name, pair }: MeasuredProps): Promise<ReactNode> {
  const ids = bothSides((side) => pair[side].id);
  const comparison = await compareRuns(actor, ids);
  const others = comparison.differences.filter(
    ({ kind, summary }) => kind !== 'skill' || !summary.startsWith(`Skill ${name}:`),
  );
  return (
    <>
      <ComparisonVerdict actor={actor} comparison={comparison}>
        <ButtonLink href={compareHref(ids)} icon={<GitCompareArrows />}>
          Prompts and conversations
        </ButtonLink>
      </ComparisonVerdict>
      <ComparisonFigures comparison={comparison} />
      {others.length > 0 && (
        <Notice tone="warn" title="More than this skill differed">
          {others.map(({ summary }) => summary).join('. ')}.
        </Notice>
      )}
      <p className="px-1 text-xs/5 text-muted wrap-anywhere">
        From the runs <TextLink href={runHref(ids.baseline)}>{pair.baseline.name}</TextLink> and{' '}
        <TextLink href={runHref(ids.candidate)}>{pair.candidate.name}</TextLink>.
      </p>
    </>
  );
}

interface VersionEffectProps {
  actor: Actor;
  view: SkillView;
  /** Whose runs to go by, where several benchmarks have run both versions. */
  benchmark: string | null;
}

export function VersionEffect({ actor, view: { skill, from, to, runs }, benchmark }: VersionEffectProps): ReactNode {
  const pairs = from ? versionPairs(runs, { baseline: from.id, candidate: to.id }) : [];
  const pair = pairs.find(({ candidate }) => candidate.benchmark_id === benchmark) ?? pairs[0];
  if (!pair) {
    const versions = from ? [from, to] : [to];
    const repeatable = runs.filter(({ origin }) => origin === 'executed');
    const [template] = [...versions, ...skill.versions].flatMap(({ id }) => mostRelevantRun(repeatable, id) ?? []);
    return versions.map((version) => (
      <Unmeasured key={version.id} actor={actor} version={version} runs={runs} template={template} />
    ));
  }
  const options = pairs.map(({ candidate }) => ({
    value: candidate.benchmark_id ?? '',
    label: `As measured by ${candidate.name}`,
  }));
  return (
    <>
      {pairs.length > 1 && (
        <UrlSelect param="benchmark" label="Benchmark" options={options} value={pair.candidate.benchmark_id ?? ''} />
      )}
      <Measured actor={actor} name={skill.name} pair={pair} />
    </>
  );
}
