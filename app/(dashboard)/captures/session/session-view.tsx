'use client';

import { parseAsInteger, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { CaptureMarks, captureCost, captureTokens } from '@/components/capture/capture-line';
import { StepList } from '@/components/capture/conversation-view';
import { ModelName } from '@/components/capture/model-name';
import { Waterfall } from '@/components/capture/waterfall';
import { UrlPager } from '@/components/filters/url-controls';
import { useServerParams } from '@/components/filters/use-server-params';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { Tabs } from '@/components/ui/tabs';
import { TextLink } from '@/components/ui/text-link';
import { useClock } from '@/components/viewer/time';
import type { Session, Turn } from '@/core/captures/session';
import { sessionTiming } from '@/core/captures/session-timing';
import { formatCount } from '@/core/format/number';
import { captureHref } from '@/core/links';
import { formatDuration } from '@/core/time/duration';
import { formatDateTime, wallClock } from '@/core/time/time';

/** What a turn added, with its figures in the margin. A failed tool call shows its own failure. */
function TurnView({ turn: { capture, steps, shortened }, number }: { turn: Turn; number: number }): ReactNode {
  const { zone } = useClock();
  const { id, timestamp, failure, duration_ms } = capture;
  const href = captureHref(id);
  return (
    <div className="grid grid-cols-1 gap-x-6 gap-y-2 md:grid-cols-[13rem_minmax(0,1fr)]">
      <div className="text-xs/5 text-muted tabular-nums">
        <p className="flex items-center gap-2">
          <TextLink href={href} className="link font-medium">
            Turn {formatCount(number)}
          </TextLink>
          <time dateTime={timestamp} title={formatDateTime(timestamp, zone)}>
            {wallClock(timestamp, zone).time}
          </time>
          {duration_ms !== null && <span>{formatDuration(duration_ms)}</span>}
          <CaptureMarks capture={capture} />
        </p>
        <p>
          <ModelName model={capture.model ?? capture.requested_model} />
        </p>
        {capture.input_tokens !== null && (
          <p>
            {captureTokens(capture)} tokens, {captureCost(capture)}
          </p>
        )}
      </div>
      <div className="flex flex-col gap-2">
        {steps === null && <p className="text-muted">Its content has expired, or was never kept.</p>}
        {steps?.length === 0 && !failure && <p className="text-muted">Nothing new was said.</p>}
        {steps && steps.length > 0 && <StepList steps={steps} whole />}
        {failure && (failure.kind !== 'tool' || steps === null) && <Notice tone="bad">{failure.message}</Notice>}
        {shortened && (
          <p className="text-xs text-muted">
            Long text is shortened here. <TextLink href={href}>Open the capture</TextLink> for all of it.
          </p>
        )}
      </div>
    </div>
  );
}

/** `at` is the capture to mark. */
export function SessionView({
  turns,
  paging,
  at,
}: Pick<Session, 'turns' | 'paging'> & { at: string | null }): ReactNode {
  const [tab, setTab] = useQueryState('tab', { defaultValue: 'conversation' });
  const [, setParams, loading] = useServerParams({ page: parseAsInteger });
  const first = (paging.page - 1) * paging.size + 1;
  const spans = sessionTiming(turns).map((span) => ({
    ...span,
    number: span.turn === undefined || span.kind === 'tool' ? undefined : first + span.turn,
  }));

  function turnAt(index: number = -1): ReactNode {
    const turn = turns[index];
    return turn && <TurnView turn={turn} number={first + index} />;
  }

  const conversation = (
    <ol aria-label="Turns" className="divide-y">
      {turns.map(({ capture: { id } }, index) => (
        <li
          key={id}
          id={id}
          aria-current={id === at || undefined}
          className="-mx-3 scroll-mt-16 px-3 py-3 aria-[current]:shadow-[inset_2px_0_var(--color-accent)]"
        >
          {turnAt(index)}
        </li>
      ))}
    </ol>
  );
  const timing = <Waterfall key={paging.page} spans={spans} firstRows={200} detailOf={({ turn }) => turnAt(turn)} />;
  const tabs = [
    { value: 'conversation', label: 'Conversation', content: conversation },
    { value: 'timing', label: 'Timing', content: timing },
  ];
  return (
    <div className="relative">
      <div className="-mr-4 sm:absolute sm:-top-2 sm:right-0">
        <UrlPager param="page" label="turns" paging={paging} />
      </div>
      <Tabs label="Parts of the session" tabs={tabs} value={tab} onChange={setTab} />
      {first + turns.length <= paging.total && (
        <Button
          className="mt-3 w-full"
          busy={loading}
          onClick={() => setParams({ page: paging.page + 1 }, { scroll: true })}
        >
          Read on from turn {formatCount(first + turns.length)}
        </Button>
      )}
    </div>
  );
}
