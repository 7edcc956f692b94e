import {
  createLoader,
  type inferParserType,
  parseAsInteger,
  parseAsNumberLiteral,
  parseAsString,
  parseAsStringLiteral,
} from 'nuqs/server';
import type { ReactNode } from 'react';
import { CapturePreview } from '@/app/(dashboard)/runs/capture-preview';
import { NoPrompts, PromptFilters } from '@/components/filters/list-filters';
import { UrlPager } from '@/components/filters/url-controls';
import { Card } from '@/components/ui/card';
import type { Actor } from '@/core/access/actor';
import { pageOf } from '@/core/page-of';
import { historyPoints } from '@/core/runs/history';
import { GRID_FILTERS } from '@/core/runs/prompt-grid';
import type { RunListing } from '@/core/runs/run';
import { getPromptGrid } from '@/services/history/get-prompt-grid';
import { GridTable } from './grid-table';

export const WINDOWS = [30, 100, 1000] as const;

const benchmarkParams = {
  /** How many of the newest runs the page covers. */
  last: parseAsNumberLiteral(WINDOWS).withDefault(WINDOWS[0]),
  show: parseAsStringLiteral(['all', ...GRID_FILTERS]).withDefault('all'),
  q: parseAsString,
  page: parseAsInteger.withDefault(1),
  /** The grid's page of runs, counted from the newest. */
  runs: parseAsInteger.withDefault(1),
};

export type BenchmarkParams = inferParserType<typeof benchmarkParams>;

export const loadBenchmarkParams = createLoader(benchmarkParams);

const PAGE_RUNS = 30;

const MEANINGS = {
  all: 'Oldest run first, each under its score. A cell opens its capture.',
  failing: 'Prompts that failed in the newest of these runs.',
  changed: 'Prompts that passed in one of these runs and failed in another.',
  flaky: 'Prompts that both passed and failed with the same model and skill versions.',
} as const;

interface PromptGridProps {
  actor: Actor;
  /** Oldest first. */
  runs: RunListing[];
  params: BenchmarkParams;
}

export async function PromptGrid({ actor, runs, params }: PromptGridProps): Promise<ReactNode> {
  const { show, q } = params;
  const stretch = pageOf(historyPoints(runs).reverse(), params.runs, PAGE_RUNS);
  const columns = stretch.items.reverse();
  const shown = runs.filter((run) => columns.some(({ id }) => id === run.id));
  const { rows, counts, paging } = await getPromptGrid(actor, shown, params);
  return (
    <Card
      title="Prompts by run"
      description={MEANINGS[show]}
      actions={<PromptFilters show={show} counts={counts} />}
      flush
    >
      <CapturePreview>
        {rows.length > 0 ? <GridTable runs={columns} rows={rows} /> : <NoPrompts show={show} search={q} />}
      </CapturePreview>
      <div className="flex min-h-1.5 flex-wrap justify-between">
        <UrlPager param="page" label="prompts" paging={paging} />
        <UrlPager param="runs" label="runs, from the newest" paging={stretch.paging} />
      </div>
    </Card>
  );
}
