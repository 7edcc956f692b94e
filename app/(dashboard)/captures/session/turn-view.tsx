import type { ReactNode } from 'react';
import { CaptureMarks, captureCost, captureTokens } from '@/components/capture/capture-line';
import { StepList } from '@/components/capture/conversation-view';
import { ModelName } from '@/components/capture/model-name';
import { Notice } from '@/components/ui/notice';
import { TextLink } from '@/components/ui/text-link';
import { useClock } from '@/components/viewer/clock';
import type { Turn } from '@/core/captures/session';
import { formatCount } from '@/core/format/number';
import { captureHref } from '@/core/links';
import { formatDuration } from '@/core/time/duration';
import { formatDateTime, wallClock } from '@/core/time/time';

/** What a turn added, with its figures in the margin. A failed tool call shows its own failure. */
export function TurnView({ turn: { capture, steps, shortened }, number }: { turn: Turn; number: number }): ReactNode {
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
