import { ArrowLeftRight, GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { RunModel } from '@/components/capture/model-name';
import { ComparisonFigures } from '@/components/comparison/comparison-figures';
import { SkillVersions } from '@/components/run/run-labels';
import { ButtonLink } from '@/components/ui/button';
import { Card, EmptyState } from '@/components/ui/card';
import { Page } from '@/components/ui/page';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/viewer/time';
import type { Comparison } from '@/core/comparisons/comparison';
import { benchmarkHref, compareHref, runHref } from '@/core/links';
import { SIDES } from '@/core/runs/sides';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { ComparedPrompts } from './compared-prompts';
import { ComparisonVerdict } from './comparison-verdict';
import { OtherDifferences, SkillChanges } from './differences';
import { loadCompareParams } from './params';

function ComparedRuns({ comparison }: { comparison: Comparison }): ReactNode {
  return (
    <dl className="grid gap-px overflow-clip rounded-lg border bg-line sm:grid-cols-2">
      {SIDES.map((side) => {
        const run = comparison[side];
        return (
          <div key={side} className="min-w-0 bg-surface px-4 py-2.5">
            <dt className="text-xs font-medium text-muted capitalize">{side}</dt>
            <dd className="truncate font-medium">
              <TextLink href={runHref(run.id)}>{run.name}</TextLink>
            </dd>
            <dd className="mt-0.5 flex flex-wrap gap-x-4 text-xs/5 text-muted">
              <RunModel run={run} />
              <SkillVersions run={run} />
              <Time value={run.created_at} />
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

const BENCHMARKS = { href: '/benchmarks', label: 'Benchmarks' };

function NoComparison({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Page title="Comparison" parent={BENCHMARKS}>
      <Card>
        <EmptyState
          icon={<GitCompareArrows />}
          title={title}
          action={<ButtonLink href="/benchmarks">Go to benchmarks</ButtonLink>}
        >
          {children}
        </EmptyState>
      </Card>
    </Page>
  );
}

export default async function ComparePage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const params = await loadCompareParams(searchParams);
  if (!params.baseline || !params.candidate) {
    return <NoComparison title="Pick two runs">Open a benchmark, and tick two of its runs.</NoComparison>;
  }
  const result = await attempt(compareRuns(actor, { baseline: params.baseline, candidate: params.candidate }));
  if (result.error !== undefined)
    return <NoComparison title="These runs cannot be compared">{result.error}</NoComparison>;

  const comparison = result.value;
  const { baseline, candidate } = comparison;
  return (
    <Page
      title="Comparison"
      tab={`${baseline.name} → ${candidate.name}`}
      parent={candidate.benchmark_id ? { href: benchmarkHref(candidate.benchmark_id), label: 'Benchmark' } : BENCHMARKS}
      description={`${candidate.name} against ${baseline.name}`}
      actions={
        <ButtonLink href={compareHref({ baseline: candidate.id, candidate: baseline.id })} icon={<ArrowLeftRight />}>
          Swap sides
        </ButtonLink>
      }
    >
      <ComparisonVerdict actor={actor} comparison={comparison} />
      <ComparisonFigures comparison={comparison} />
      <ComparedRuns comparison={comparison} />
      <SkillChanges actor={actor} comparison={comparison} />
      <OtherDifferences comparison={comparison} />
      <ComparedPrompts actor={actor} prompts={comparison.prompts} params={params} />
    </Page>
  );
}
