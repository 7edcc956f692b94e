import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { ComparisonVerdict } from '@/app/(dashboard)/compare/comparison-verdict';
import { ComparisonFigures } from '@/components/comparison/comparison-figures';
import { UrlSelect } from '@/components/filters/url-controls';
import { ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import { mostRelevantRun, versionPairs } from '@/core/comparisons/version-pairs';
import { compareHref, runHref } from '@/core/links';
import type { RunListing } from '@/core/runs/run';
import { bothSides, type Sides } from '@/core/runs/sides';
import { compareRuns } from '@/services/comparisons/compare-runs';
import type { SkillView } from './load-skill';
import { Unmeasured } from './unmeasured';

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
