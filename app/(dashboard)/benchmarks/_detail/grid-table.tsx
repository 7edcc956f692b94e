'use client';

import clsx from 'clsx';
import type { ReactNode } from 'react';
import { TrialLink } from '@/components/run/outcome-mark';
import { PromptName } from '@/components/run/run-labels';
import { TextLink } from '@/components/ui/text-link';
import { formatCount } from '@/core/format/number';
import { runHref } from '@/core/links';
import type { HistoryPoint } from '@/core/runs/history';
import type { GridRow } from '@/core/runs/prompt-grid';

const PROMPT_CELL = 'sticky left-0 w-full max-w-0 min-w-36 truncate px-4 text-left @2xl:min-w-56';

/** A client component, so that a cell crosses the network as a few numbers and not as markup. */
export function GridTable({ runs, rows }: { runs: HistoryPoint[]; rows: GridRow[] }): ReactNode {
  return (
    // Reversed, it starts scrolled to the newest run.
    <div className="@container flex flex-row-reverse overflow-x-auto">
      <table aria-label="Prompts by run" className="min-w-full shrink-0 [&_tr>:last-child]:pr-4">
        <thead className="border-b bg-subtle text-xs text-muted">
          <tr>
            <th scope="col" className={clsx(PROMPT_CELL, 'bg-subtle font-medium')}>
              Prompt
            </th>
            {runs.map(({ id, name, mark, score }) => (
              <th key={id} scope="col" className="px-px py-1 font-normal">
                <TextLink
                  href={runHref(id)}
                  title={mark ? `${name}: ${mark}` : name}
                  aria-label={name}
                  className="block w-7 rounded tabular-nums hover:bg-hover"
                >
                  <span className="block h-4 truncate font-medium text-ink">{mark?.match(/v\d+/)?.[0]}</span>
                  {formatCount(score)}
                </TextLink>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y divide-line/60">
          {rows.map(({ id, text, cells }) => (
            <tr key={id} className="bg-surface hover:bg-subtle">
              <th scope="row" title={`${id}: ${text}`} className={clsx(PROMPT_CELL, 'bg-inherit font-normal')}>
                <PromptName id={id} text={text} />
              </th>
              {runs.map((run, index) => {
                const cell = cells[index];
                return (
                  <td key={run.id} className="px-px py-0.5">
                    {cell && <TrialLink captureId={cell.capture_id} tally={cell} label={`${id} in ${run.name}`} />}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
