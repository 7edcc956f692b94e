import type { ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import { formatCount, plural } from '@/core/format/number';
import { runHref } from '@/core/links';
import { confusionMatrix } from '@/core/routing/matrices';
import type { RoutedPrompt } from '@/core/routing/routing';
import type { Scope } from '@/services/routing/benchmark-scope';
import { runRoutes } from '@/services/routing/run-confusion';
import { MatrixTable } from './matrix-table';

const TITLE = 'Expected against actual routes';

interface ConfusionCardProps {
  actor: Actor;
  benchmark: string;
  scope: Scope;
  prompts: RoutedPrompt[];
}

export async function ConfusionCard({ actor, benchmark, scope, prompts }: ConfusionCardProps): Promise<ReactNode> {
  const result = await attempt(runRoutes(actor, benchmark, scope, prompts));
  if (result.error !== undefined || !result.value?.outcomes.length) {
    const reason = result.error
      ? 'The last run’s conversations were not kept.'
      : 'Run this benchmark to see where the model really goes.';
    return (
      <Card title={TITLE}>
        <p className="text-muted">{reason}</p>
      </Card>
    );
  }
  const { run, outcomes, predicted } = result.value;
  const matrix = confusionMatrix(outcomes);
  const hits = outcomes.filter(({ expected, actual }) => expected === actual).length;
  const description = (
    <>
      In <TextLink href={runHref(run.id)}>{run.name}</TextLink>, {formatCount(hits)} of{' '}
      {plural(outcomes.length, 'trial')} went where expected. Rows are the expected routes, and columns the actual ones.
      {predicted > 0 && ` For ${plural(predicted, 'trial')} with no stated route, the prediction stands in.`}
      {matrix.total > matrix.rows.length && ` These are the ${matrix.rows.length} routes that were missed most.`}
    </>
  );
  return (
    <Card title={TITLE} description={description}>
      <MatrixTable label={TITLE} matrix={matrix} kind="confusion" />
    </Card>
  );
}
