'use client';

import { Bot } from 'lucide-react';
import { Fragment, type ReactNode, useEffect, useRef, useState } from 'react';
import { CaptureMarks, captureCost, captureTokens } from '@/components/capture/capture-line';
import { StepList, StepView } from '@/components/capture/conversation-view';
import { ModelName, SimulatedBadge } from '@/components/capture/model-name';
import { Button } from '@/components/ui/button';
import { Disclosure } from '@/components/ui/disclosure';
import { Notice, RetryNotice } from '@/components/ui/notice';
import { TextLink } from '@/components/ui/text-link';
import { useFetched } from '@/components/ui/use-fetched';
import { useClock } from '@/components/viewer/time';
import type { Step } from '@/core/captures/conversation-steps';
import { formatUsd } from '@/core/format/money';
import { formatCount, plural } from '@/core/format/number';
import { captureHref, sessionCallsHref } from '@/core/links';
import type { CallDetail, CallPage, SubAgent } from '@/core/sessions/views';
import { waitNote } from '@/core/sessions/wording';
import { formatDateTime, wallClock } from '@/core/time/time';

/** Which calls to list: an agent's in one turn or, with no turn, all of the session's. `at` is the capture to mark. */
type Source = { session: string; team: string; turn?: number; agent?: string; at: string | null };

/** A capture with more steps than this is a conversation in itself, whose middle is folded. */
const MOST_STEPS = 60;

export function WaitLine({ note }: { note: string | null }): ReactNode {
  return (
    note && (
      <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t before:border-dashed after:flex-1 after:border-t after:border-dashed">
        {note}
      </p>
    )
  );
}

/** `alone` is for a turn that has nothing else to show. */
function SubAgentView({ source, found, alone }: { source: Source; found: SubAgent; alone: boolean }): ReactNode {
  const { agent, brief, calls, cost_usd, has_at } = found;
  const summary = (
    <>
      <Bot className="size-3.5 text-accent" />
      <span className="font-medium whitespace-nowrap">Sub-agent</span>
      <span className="flex-1 truncate text-muted">{brief && `Brief: ${brief}`}</span>
      <span className="text-xs whitespace-nowrap text-muted tabular-nums">
        {plural(calls, 'call')}
        {cost_usd !== null && <span className="max-sm:hidden">, {formatUsd(cost_usd)}</span>}
      </span>
    </>
  );
  return (
    <Disclosure
      summary={summary}
      defaultOpen={has_at || alone}
      className="border-l-2 border-accent/40 pl-2 sm:ml-3"
      summaryClassName="hover:bg-subtle"
    >
      <CallList source={{ ...source, agent, at: has_at ? source.at : null }} />
    </Disclosure>
  );
}

interface CallViewProps {
  call: CallDetail;
  marked?: boolean;
  /** What to show under a tool call, by its id. Null stands for the end. */
  under?: (toolCall: string | null) => ReactNode;
}

/** What one model call added, with its time and cost in the margin. A failed tool call shows its own failure. */
export function CallView({ call: { capture, steps, shortened, routine }, marked, under }: CallViewProps): ReactNode {
  const { zone } = useClock();
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (marked) element.current?.scrollIntoView({ block: 'nearest' });
  }, [marked]);
  const { id, timestamp, failure, input_tokens } = capture;
  const model = capture.model ?? capture.requested_model;
  return (
    <div
      ref={element}
      aria-current={marked || undefined}
      className="-mx-2 flex scroll-my-20 flex-col gap-x-4 gap-y-1 rounded-md px-2 py-1 aria-[current]:shadow-[inset_2px_0_var(--color-accent)] md:flex-row"
    >
      <div className="flex min-w-0 flex-1 flex-col gap-1.5 [&>span]:self-start">
        {steps === null && (
          <p className="text-muted">
            <ModelName model={model} />
            {input_tokens !== null && <>, {captureTokens(capture)} tokens</>}. Its content has expired, or was never
            kept.
          </p>
        )}
        {steps?.length === 0 && !failure && <p className="text-muted">Nothing new was said.</p>}
        {steps && steps.length > MOST_STEPS ? (
          <StepList steps={steps} whole />
        ) : (
          steps?.map((step, index) => (
            <Fragment key={index}>
              <StepView step={step} routine={routine} />
              {step.type === 'tool_call' && step.call.id !== null && under?.(step.call.id)}
            </Fragment>
          ))
        )}
        {under?.(null)}
        {failure && (failure.kind !== 'tool' || steps === null) && (
          <Notice tone={routine ? 'neutral' : 'bad'}>{failure.message}</Notice>
        )}
        {shortened && (
          <p className="text-xs text-muted">
            Long text is shortened here. <TextLink href={captureHref(id)}>Open the capture</TextLink> for all of it.
          </p>
        )}
      </div>
      <p className="flex flex-wrap content-start items-center justify-end gap-x-2 text-xs/6 text-muted tabular-nums md:w-32">
        {input_tokens !== null && captureCost(capture)}
        <TextLink
          href={captureHref(id)}
          title={`Open the capture: ${model ?? 'no model'}, ${formatDateTime(timestamp, zone)}`}
        >
          {wallClock(timestamp, zone).time}
        </TextLink>
        <CaptureMarks capture={capture} />
        <SimulatedBadge model={model} />
      </p>
    </div>
  );
}

interface CallPagesProps {
  source: Source;
  render: (page: CallPage) => ReactNode;
  /** For a page that was asked for from its neighbour, which is on the other side. */
  beyond?: { page: number; step: 1 | -1 };
}

/** Fetches the page of calls that has `source.at`, or else the first, and on request those before and after it. */
export function CallPages({ source, render, beyond }: CallPagesProps): ReactNode {
  const { value, error, retry } = useFetched<CallPage>(sessionCallsHref({ ...source, page: beyond?.page }));
  const [opened, setOpened] = useState<number[]>([]);
  if (error) return <RetryNotice onRetry={retry}>{error}</RetryNotice>;
  if (!value)
    return (
      <p role="status" className="py-1 text-muted">
        Loading the calls…
      </p>
    );
  const { page, size, total } = value.paging;

  function neighbour(step: 1 | -1): ReactNode {
    const left = step > 0 ? total - page * size : (page - 1) * size;
    if (left <= 0 || beyond?.step === -step) return null;
    if (opened.includes(step))
      return <CallPages source={source} render={render} beyond={{ page: page + step, step }} />;
    const calls = plural(left, step > 0 ? 'later call' : 'earlier call');
    return (
      <Button variant="ghost" size="sm" className="self-start" onClick={() => setOpened([...opened, step])}>
        Show {left > size ? `${formatCount(size)} of ${calls}` : calls}
      </Button>
    );
  }
  return (
    <div className="flex flex-col gap-1">
      {neighbour(-1)}
      {render(value)}
      {neighbour(1)}
    </div>
  );
}

/** The turn shows its answer itself. */
function withoutReply(call: CallDetail): CallDetail {
  const isReply = ({ role, type }: Step): boolean => role === 'assistant' && type === 'text';
  const steps = call.steps?.slice(0, call.steps.findLastIndex((step) => !isReply(step)) + 1) ?? null;
  if (steps?.length === call.steps?.length) return call;
  return {
    ...call,
    steps: steps?.concat({ role: 'assistant', type: 'other', label: 'Answer, shown below', text: '' }) ?? null,
  };
}

/** `shownReply` is the capture whose answer is on the page already. */
export function CallList({ source, shownReply }: { source: Source; shownReply?: string | null }): ReactNode {
  function render({ calls, sub_agents }: CallPage): ReactNode {
    const view = (found: SubAgent): ReactNode => (
      <SubAgentView
        key={found.agent}
        source={source}
        found={found}
        alone={calls.length === 0 && sub_agents.length === 1}
      />
    );
    function item(call: CallDetail, index: number): ReactNode {
      const { id, timestamp } = call.capture;
      const before = calls[index - 1]?.capture;
      const listed = call.steps && call.steps.length <= MOST_STEPS ? call.steps : [];
      const placeOf = ({ tool_call_id }: SubAgent): string | null =>
        listed.some((step) => step.type === 'tool_call' && step.call.id === tool_call_id) ? tool_call_id : null;
      const started = sub_agents.filter(({ capture_id }) => capture_id === id);
      return (
        <li key={id}>
          {before && (
            <WaitLine
              note={waitNote(Date.parse(timestamp) - Date.parse(before.timestamp) - (before.duration_ms ?? 0))}
            />
          )}
          <CallView
            call={id === shownReply ? withoutReply(call) : call}
            marked={id === source.at}
            under={(toolCall) => started.filter((found) => placeOf(found) === toolCall).map(view)}
          />
        </li>
      );
    }
    return (
      <>
        {sub_agents.filter(({ capture_id }) => capture_id === null).map(view)}
        <ol aria-label="Calls">{calls.map(item)}</ol>
      </>
    );
  }
  return <CallPages source={source} render={render} />;
}
