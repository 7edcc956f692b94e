import { ArrowLeftRight, GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { ComparisonFigures } from '@/components/comparison/comparison-figures';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';
import { benchmarkHref, compareHref } from '@/core/links';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { ComparedPrompts } from './compared-prompts';
import { ComparedRuns } from './compared-runs';
import { ComparisonVerdict } from './comparison-verdict';
import { OtherDifferences, SkillChanges } from './differences';
import { loadCompareParams } from './params';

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
