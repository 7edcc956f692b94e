import clsx from 'clsx';
import { type ReactNode, Suspense } from 'react';
import { ChangedAssertions } from '@/components/comparison/assertion-changes';
import { ChangeBadge } from '@/components/comparison/change-badge';
import { NoPrompts, PromptFilters } from '@/components/filters/prompt-filters';
import { UrlPager } from '@/components/filters/url-controls';
import { PromptName } from '@/components/run/prompt-name';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Skeleton } from '@/components/ui/skeleton';
import type { Actor } from '@/core/access/actor';
import type { PromptComparison } from '@/core/comparisons/comparison';
import { formatCount, formatScore } from '@/core/format/number';
import { pageOf } from '@/core/page-of';
import type { PassCount } from '@/core/runs/pass-count';
import type { Sides } from '@/core/runs/sides';
import { searchPrompts } from '@/core/search-list';
import { excerpt } from '@/core/text';
import { Conversations } from './conversations';
import { type CompareParams, conversationsHref } from './params';

const PAGE_SIZE = 8;

function passes({ baseline, candidate }: Sides<PassCount>): string {
  return `${baseline.passed}/${baseline.trials} → ${candidate.passed}/${candidate.trials}`;
}

function PromptItem({
  prompt,
  href,
  current,
}: {
  prompt: PromptComparison;
  href: string;
  current: boolean;
}): ReactNode {
  const { id, text, change, baseline, candidate, fresh } = prompt;
  const figures = [
    `Score ${formatScore(baseline.score)} → ${formatScore(candidate.score)}`,
    `passed ${passes(prompt)}`,
    fresh && `fresh trials ${passes(fresh)}`,
    `tokens ${formatCount(baseline.tokens)} → ${formatCount(candidate.tokens)}`,
  ];
  return (
    <li
      aria-current={current || undefined}
      className={clsx('px-4 py-2', current && 'shadow-[inset_2px_0_var(--color-accent)]')}
    >
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1.5">
        <div className="min-w-0 flex-1 basis-64">
          <p className="flex items-center gap-x-2 max-sm:flex-wrap">
            <ChangeBadge change={change} />
            <span className="truncate">
              <PromptName id={id} text={excerpt(text, 200)} />
            </span>
          </p>
          <p className="mt-0.5 text-xs/5 text-muted tabular-nums">{figures.filter(Boolean).join(' · ')}</p>
          <ChangedAssertions prompt={prompt} />
        </div>
        <ButtonLink size="sm" href={href} aria-label={`Conversations of ${id}`}>
          Conversations
        </ButtonLink>
      </div>
    </li>
  );
}

interface ComparedPromptsProps {
  actor: Actor;
  prompts: PromptComparison[];
  params: CompareParams;
}

export function ComparedPrompts({ actor, prompts, params }: ComparedPromptsProps): ReactNode {
  if (prompts.length === 0) return null;
  const isChanged = ({ change }: PromptComparison): boolean => change !== 'unchanged';
  const show = params.show ?? (prompts.some(isChanged) ? 'changed' : 'all');
  const all = searchPrompts(prompts, params.q);
  const lists = { changed: all.filter(isChanged), all };
  const { items, paging } = pageOf(lists[show], params.page, PAGE_SIZE);
  const chosen = prompts.find(({ id }) => id === params.prompt) ?? items[0];
  const counts = { changed: lists.changed.length, all: all.length };
  return (
    <>
      <Card
        title="Prompts"
        description="Baseline → candidate, the most pressing first."
        actions={<PromptFilters show={show} counts={counts} />}
        flush
      >
        {items.length === 0 && <NoPrompts show={show} search={params.q} />}
        <ul aria-label="Compared prompts" className="divide-y">
          {items.map((prompt) => (
            <PromptItem
              key={prompt.id}
              prompt={prompt}
              href={conversationsHref(params, prompt.id)}
              current={prompt === chosen}
            />
          ))}
        </ul>
        <UrlPager param="page" label="prompts" paging={paging} />
      </Card>
      <div id="conversations" className="flex scroll-mt-16 flex-col gap-4">
        <Suspense fallback={<Skeleton label="Loading the conversations" />}>
          {chosen && <Conversations actor={actor} prompt={chosen} />}
        </Suspense>
      </div>
    </>
  );
}
