import clsx from 'clsx';
import type { ReactNode } from 'react';
import { AssertionList } from '@/components/capture/assertion-list';
import { TrialLink } from '@/components/run/outcome-mark';
import { PromptName } from '@/components/run/run-labels';
import { LongText } from '@/components/text/long-text';
import { buttonClass } from '@/components/ui/button';
import { Disclosure } from '@/components/ui/disclosure';
import { formatCount, formatScore, formatShare, UNKNOWN } from '@/core/format/number';
import { captureHref } from '@/core/links';
import type { PromptSummary } from '@/core/runs/run';
import { runCost } from '@/core/runs/run-cost';
import { cutEvidence, otherFailures } from '@/core/runs/run-findings';
import type { TrialResult } from '@/core/runs/trial-result';
import { excerpt } from '@/core/text';
import { TrialWorkView } from './trial-work';

const MOST_TRIALS = 40;
const LINE_CHARACTERS = 200;

const CELLS = {
  score: 'w-12 shrink-0 text-right tabular-nums',
  tokens: 'w-20 shrink-0 text-right tabular-nums @max-xl:hidden',
  overhead: 'w-48 shrink-0 text-right tabular-nums @max-4xl:hidden',
  cost: 'w-20 shrink-0 text-right tabular-nums @max-2xl:hidden',
} as const;

export function PromptHeadings(): ReactNode {
  return (
    <div aria-hidden className="flex h-8 items-center gap-2 border-b bg-subtle px-4 text-xs font-medium text-muted">
      <span className="flex-1">Prompt</span>
      <span className={CELLS.score}>Score</span>
      <span className={CELLS.tokens}>Tokens</span>
      <span className={CELLS.overhead}>Tool schemas / data</span>
      <span className={CELLS.cost}>Cost</span>
    </div>
  );
}

function Overhead({
  prompt: { tool_schema_tokens: schemas, data_tokens: data },
}: {
  prompt: PromptSummary;
}): ReactNode {
  if (schemas === null || data === null) return UNKNOWN;
  const share = schemas / (schemas + data || 1);
  return (
    <span
      className="flex items-center justify-end gap-2"
      title={`Tool schemas are about ${formatShare(share)} of its input tokens`}
    >
      {formatCount(schemas)} / {formatCount(data)}
      <span className="h-1.5 w-12 overflow-clip rounded-full bg-line">
        <span className="block h-full bg-series-3" style={{ width: `${100 * share}%` }} />
      </span>
    </span>
  );
}

/** Failed trials first, then errored ones. */
function byUrgency(trials: TrialResult[]): TrialResult[] {
  const urgency = ({ passed, errored }: TrialResult): number => (errored ? 1 : passed ? 2 : 0);
  return trials.toSorted((a, b) => urgency(a) - urgency(b) || a.trial - b.trial);
}

/** The assertions, commands and files are those of the first trial. */
function Detail({ prompt, trials }: { prompt: PromptSummary; trials: TrialResult[] }): ReactNode {
  const [shown] = trials;
  // The list of assertions tells of the trial that it shows.
  const cut = cutEvidence(trials.slice(0, 1)) === null ? cutEvidence(trials) : null;
  return (
    <div className="flex flex-col gap-2.5 px-4 pb-3 @xl:pl-9.5">
      <LongText text={prompt.text} className="rounded-lg bg-hover/70 px-3 py-2" />
      {otherFailures(trials)
        .slice(0, 3)
        .map((failure) => (
          <LongText key={failure} text={failure} className="text-bad" />
        ))}
      {cut && <p className="text-muted">{cut}</p>}
      {shown && shown.assertions.length > 0 && <AssertionList assertions={shown.assertions} />}
      {shown && <TrialWorkView captureId={shown.capture_id} />}
      {!shown && <p className="text-muted">No trial has finished.</p>}
      {shown && (
        <div className="flex flex-wrap items-center gap-1">
          <a href={captureHref(shown.capture_id)} className={buttonClass({ size: 'sm', className: 'mr-2' })}>
            {shown.passed ? 'Open the capture' : 'Open the failing capture'}
          </a>
          {trials.length > 1 && (
            <span className="mr-1 text-xs text-muted">Above is trial {shown.trial}. All trials:</span>
          )}
          {trials.length > 1 &&
            trials
              .slice(0, MOST_TRIALS)
              .map(({ capture_id, trial, passed, errored }) => (
                <TrialLink
                  key={capture_id}
                  captureId={capture_id}
                  label={`Trial ${trial}`}
                  tally={{ passed: +passed, trials: +!errored }}
                />
              ))}
          {trials.length > MOST_TRIALS && (
            <span className="text-xs text-muted">and {formatCount(trials.length - MOST_TRIALS)} more</span>
          )}
        </div>
      )}
    </div>
  );
}

interface PromptRowProps {
  prompt: PromptSummary;
  trials: TrialResult[];
  open: boolean;
}

export function PromptRow({ prompt, trials, open }: PromptRowProps): ReactNode {
  const { id, text, score, trials_passed, trials_errored } = prompt;
  const ordered = byUrgency(trials);
  const tally = { passed: trials_passed, trials: trials.length - trials_errored };
  const summary = (
    <>
      <span className="h-6 w-7 shrink-0 rounded border border-dashed" />
      <span className="min-w-0 flex-1 truncate">
        <PromptName id={id} text={excerpt(text, LINE_CHARACTERS)} />
      </span>
      <span className={CELLS.score}>{formatScore(score === null ? null : 100 * score)}</span>
      <span className={CELLS.tokens}>{formatCount(prompt.total_tokens)}</span>
      <span className={clsx(CELLS.overhead, 'text-muted')}>
        <Overhead prompt={prompt} />
      </span>
      <span className={CELLS.cost}>{runCost(prompt)}</span>
    </>
  );
  return (
    <li className="relative">
      {/* It lies over its place in the row, since a button cannot hold a link. */}
      <span className="absolute top-2 left-9.5 flex">
        {ordered[0] && <TrialLink captureId={ordered[0].capture_id} tally={tally} label={id} />}
      </span>
      <Disclosure
        key={String(open)}
        defaultOpen={open}
        summary={summary}
        summaryClassName="h-10 gap-2! px-4 hover:bg-subtle"
      >
        <Detail prompt={prompt} trials={ordered} />
      </Disclosure>
    </li>
  );
}
