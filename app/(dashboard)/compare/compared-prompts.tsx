import clsx from 'clsx';
import { type ReactNode, Suspense } from 'react';
import { CapturePreview } from '@/app/(dashboard)/runs/capture-preview';
import { StepList } from '@/components/capture/conversation-view';
import { AssertionChanges, ChangeBadge, ChangedAssertions } from '@/components/comparison/prompt-changes';
import { NoPrompts, PromptFilters } from '@/components/filters/list-filters';
import { UrlPager } from '@/components/filters/url-controls';
import { OutcomeMark } from '@/components/run/outcome-mark';
import { PromptName } from '@/components/run/run-labels';
import { LongText } from '@/components/text/long-text';
import { ButtonLink, buttonClass } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Skeleton } from '@/components/ui/progress';
import type { Actor } from '@/core/access/actor';
import { conversationSteps } from '@/core/captures/conversation-steps';
import type { PromptComparison } from '@/core/comparisons/comparison';
import { type FirstDifference, findFirstDifference } from '@/core/comparisons/first-difference';
import { formatCount, formatScore } from '@/core/format/number';
import { captureHref } from '@/core/links';
import { pageOf } from '@/core/page-of';
import type { PassCount } from '@/core/runs/pass-count';
import { bothSides, SIDES, type Sides } from '@/core/runs/sides';
import { searchPrompts } from '@/core/search-list';
import { excerpt } from '@/core/text';
import { getCapture } from '@/services/captures/get-capture';
import { ComparedFiles } from './compared-files';
import { type CompareParams, conversationsHref } from './params';

function describe({ shared, by }: FirstDifference): string {
  if (by === null) return 'Both said and called the same things.';
  const how = by === 'result' ? 'the same call gets another result' : 'they act differently';
  return shared === 0
    ? 'They differ from the first step.'
    : `They go the same way up to the marked step, where ${how}.`;
}

/** A typical trial of the prompt from each run, from the step at which they part. */
async function Conversations({ actor, prompt }: { actor: Actor; prompt: PromptComparison }): Promise<ReactNode> {
  const [baseline, candidate] = await Promise.all([
    getCapture(actor, prompt.baseline.capture_id),
    getCapture(actor, prompt.candidate.capture_id),
  ]);
  const captures = { baseline, candidate };
  const steps = bothSides((side) => {
    const { conversation, tool_calls, record } = captures[side];
    return conversationSteps(conversation, tool_calls, record?.reply_text);
  });
  const difference = findFirstDifference(steps);
  const unexplained = prompt.assertions.every(({ actual }) => actual === null) && prompt.candidate.failure;
  const comparable = SIDES.every((side) => steps[side].length > 0);
  const ids = bothSides((side) => captures[side].id);
  return (
    <>
      <Card title={`Conversations: ${prompt.id}`} description={comparable && describe(difference)} flush>
        <div className="flex flex-col gap-3 border-b px-4 py-3 empty:hidden">
          {prompt.text && <LongText text={prompt.text} className="rounded-lg bg-hover/70 px-3 py-2" />}
          <AssertionChanges assertions={prompt.assertions} />
          {unexplained && <LongText text={unexplained} className="text-bad" />}
        </div>
        <CapturePreview>
          <div className="grid gap-px bg-line md:grid-cols-2">
            {SIDES.map((side) => {
              const { id, trial } = captures[side];
              const ended = comparable && difference.by !== null && difference.at[side] === null;
              const fromStep = comparable && difference.by ? (difference.at[side] ?? steps[side].length) : undefined;
              return (
                <section
                  key={id + side}
                  aria-label={`The ${side}’s conversation`}
                  className="min-w-0 bg-surface px-4 py-3"
                >
                  <header className="mb-1 flex items-center gap-2">
                    <OutcomeMark tally={prompt[side]} />
                    <h3 className="font-semibold capitalize">{side}</h3>
                    <span className="flex-1 text-xs text-muted">
                      {prompt[side].trials > 1 && `Trial ${trial}, a typical one`}
                    </span>
                    <a href={captureHref(id)} className={buttonClass({ size: 'sm' })}>
                      Open the capture
                    </a>
                  </header>
                  <StepList steps={steps[side]} fromStep={fromStep} />
                  {ended && <p className="mt-2 text-muted">It ends here.</p>}
                </section>
              );
            })}
          </div>
        </CapturePreview>
      </Card>
      {SIDES.some((side) => captures[side].file_changes) && <ComparedFiles title={`Files: ${prompt.id}`} ids={ids} />}
    </>
  );
}

const PAGE_SIZE = 8;

function passes({ baseline, candidate }: Sides<PassCount>): string {
  return `${baseline.passed}/${baseline.trials} → ${candidate.passed}/${candidate.trials}`;
}

interface PromptItemProps {
  prompt: PromptComparison;
  href: string;
  current: boolean;
}

function PromptItem({ prompt, href, current }: PromptItemProps): ReactNode {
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
        description="Baseline → candidate, the worst first."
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
