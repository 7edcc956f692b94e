import type { ReactNode } from 'react';
import { CapturePreview } from '@/app/(dashboard)/runs/capture-preview';
import { StepList } from '@/components/capture/conversation-view';
import { AssertionChanges } from '@/components/comparison/assertion-changes';
import { OutcomeMark } from '@/components/run/outcome-mark';
import { LongText } from '@/components/text/long-text';
import { buttonClass } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { Actor } from '@/core/access/actor';
import { conversationSteps } from '@/core/captures/conversation-steps';
import type { PromptComparison } from '@/core/comparisons/comparison';
import { type FirstDifference, findFirstDifference } from '@/core/comparisons/first-difference';
import { captureHref } from '@/core/links';
import { bothSides, SIDES } from '@/core/runs/sides';
import { getCapture } from '@/services/captures/get-capture';
import { ComparedFiles } from './compared-files';

function describe({ shared, by }: FirstDifference): string {
  if (by === null) return 'Both said and called the same things.';
  const how = by === 'result' ? 'the same call gets another result' : 'they act differently';
  return shared === 0
    ? 'They differ from the first step.'
    : `They go the same way up to the marked step, where ${how}.`;
}

/** A typical trial of the prompt from each run, from the step at which they part. */
export async function Conversations({ actor, prompt }: { actor: Actor; prompt: PromptComparison }): Promise<ReactNode> {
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
