import clsx from 'clsx';
import type { CSSProperties, ReactNode } from 'react';
import { attempt } from '@/app/_server/outcomes';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { formatCount, plural } from '@/core/format/number';
import { runHref } from '@/core/links';
import { confusionMatrix, type Matrix } from '@/core/routing/matrices';
import type { RoutedPrompt } from '@/core/routing/routing';
import type { Scope } from '@/services/routing/benchmark-scope';
import { runRoutes } from '@/services/routing/run-confusion';

/** Any deeper and the figure in a cell could not be read. */
const DEEPEST_PERCENT = 55;

function tint(colour: string, share: number): CSSProperties {
  return {
    backgroundColor: `color-mix(in srgb, var(--color-${colour}) ${Math.round(share * DEEPEST_PERCENT)}%, var(--color-subtle))`,
  };
}

interface MatrixTableProps {
  label: string;
  matrix: Matrix;
  kind: 'similarity' | 'confusion';
}

/** Columns go by their rows' numbers, which keeps them narrow whatever the names. */
export function MatrixTable({ label, matrix: { rows, columns, cells }, kind }: MatrixTableProps): ReactNode {
  // Real descriptions seldom pass 0.4, so a fixed scale would leave most maps pale.
  const brightest = Math.max(0.4, ...cells.flatMap((values, row) => values.filter((_, column) => column !== row)));

  function cell(name: string, row: number, other: string | null, column: number): ReactNode {
    const values = cells[row] ?? [];
    const value = values[column] ?? 0;
    if (kind === 'similarity' && row === column) return <td key={other} />;
    const [figure, style, title] =
      kind === 'similarity'
        ? [Math.round(value * 100), tint('series-1', value / brightest), `${name} and ${other}`]
        : [
            value,
            tint(row === column ? 'good' : 'bad', value && 0.3 + (0.5 * value) / sum(values)),
            `Expected ${name}, went to ${other ?? 'nothing'}`,
          ];
    return (
      <td
        key={other}
        title={title}
        style={style}
        className={clsx('h-8 min-w-9 rounded px-1 text-center', figure === 0 && 'text-muted')}
      >
        {figure}
      </td>
    );
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div tabIndex={0} className="relative overflow-x-auto">
      <table aria-label={label} className="border-separate border-spacing-0.5 text-xs tabular-nums">
        <thead>
          <tr>
            <td className="sticky left-0 bg-surface" />
            {columns.map((name, at) => (
              <th
                key={name}
                scope="col"
                title={name ?? undefined}
                className="max-w-32 truncate px-1 pb-1 font-medium text-muted"
              >
                {at < rows.length ? at + 1 : (name ?? 'Nothing')}
                {at < rows.length && <span className="sr-only"> {name}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((name, row) => (
            <tr key={name}>
              <th
                scope="row"
                title={name}
                className="sticky left-0 max-w-32 truncate bg-surface pr-2 text-left font-normal sm:max-w-64"
              >
                <span className="mr-1.5 inline-block w-4 text-right text-muted">{row + 1}</span>
                {name}
              </th>
              {columns.map((other, column) => cell(name, row, other, column))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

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
