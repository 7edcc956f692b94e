import { createLoader, type inferParserType, parseAsInteger, parseAsString, parseAsStringLiteral } from 'nuqs/server';
import type { ReactNode } from 'react';
import { CapturePreview } from '@/app/(dashboard)/runs/capture-preview';
import { NoPrompts, PromptFilters } from '@/components/filters/list-filters';
import { UrlPager } from '@/components/filters/url-controls';
import { Card } from '@/components/ui/card';
import { groupBy } from '@/core/group-by';
import { pageOf } from '@/core/page-of';
import { isActive, type PromptSummary, type RunListing } from '@/core/runs/run';
import type { TrialResult } from '@/core/runs/trial-result';
import { searchPrompts } from '@/core/search-list';
import { PromptHeadings, PromptRow } from './prompt-row';

const PAGE_SIZE = 50;

const promptParams = {
  show: parseAsStringLiteral(['all', 'failing', 'flaky']).withDefault('all'),
  q: parseAsString,
  page: parseAsInteger.withDefault(1),
};

export const loadPromptParams = createLoader(promptParams);

interface PromptListProps {
  run: RunListing;
  prompts: PromptSummary[];
  trials: TrialResult[];
  params: inferParserType<typeof promptParams>;
}

export function PromptList({ run, prompts, trials, params: { show, q, page } }: PromptListProps): ReactNode {
  const found = searchPrompts(prompts, q);
  const failing = found.filter(({ passed }) => passed === false);
  // Rows keep their places while results come in.
  const all = isActive(run.status) ? found : [...failing, ...found.filter(({ passed }) => passed !== false)];
  const lists = { all, failing, flaky: found.filter(({ flaky }) => flaky) };
  const { items, paging } = pageOf(lists[show], page, PAGE_SIZE);
  const shown = new Set(items.map(({ id }) => id));
  const trialsOf = groupBy(
    trials.filter(({ prompt_id }) => shown.has(prompt_id)),
    (trial) => trial.prompt_id,
  );
  const counts = { all: all.length, failing: failing.length, flaky: lists.flaky.length };
  return (
    <Card title="Prompts" actions={<PromptFilters show={show} counts={counts} />} flush>
      <CapturePreview>
        {items.length === 0 ? (
          <NoPrompts show={show} search={q} />
        ) : (
          <div className="@container">
            <PromptHeadings />
            <ul aria-label="Results by prompt" className="divide-y">
              {items.map((prompt, index) => (
                <PromptRow
                  key={prompt.id}
                  prompt={prompt}
                  trials={trialsOf.get(prompt.id) ?? []}
                  open={prompt.passed === false && index === 0}
                />
              ))}
            </ul>
          </div>
        )}
      </CapturePreview>
      <UrlPager param="page" label="prompts" paging={paging} />
    </Card>
  );
}
