import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { StatusIcon } from '@/components/ui/tone';
import type { CaptureSummary } from '@/core/captures/views';
import { formatUsd } from '@/core/format/money';
import { formatCompact, plural, UNKNOWN } from '@/core/format/number';

const CAUSES = { provider: 'Error', tool: 'Tool', assertion: 'Assertion' } as const;

export function captureTitle({ preview }: CaptureSummary): string {
  return preview || (preview === null ? 'Content not kept' : 'No prompt text');
}

/** A call that used no tokens, such as a refused one, has no price to miss. */
export function captureCost({ cost_usd, input_tokens }: CaptureSummary): string {
  return cost_usd === null && input_tokens === null ? UNKNOWN : formatUsd(cost_usd);
}

export function captureTokens({ input_tokens, output_tokens, usage_estimated }: CaptureSummary): ReactNode {
  if (input_tokens === null) return UNKNOWN;
  return (
    <span title={usage_estimated ? 'Estimated: the final usage was not reported' : undefined}>
      {usage_estimated && '~'}
      {formatCompact(input_tokens)} / {formatCompact(output_tokens)}
    </span>
  );
}

/** Says so when a capture is not the whole of what happened. */
export function CaptureMarks({ capture }: { capture: CaptureSummary }): ReactNode {
  return (
    <>
      {capture.partial && (
        <Badge tone="warn" title="The reply broke off: the client hung up or the connection dropped">
          Partial
        </Badge>
      )}
      {capture.cut && (
        <Badge tone="warn" title="A body was over the size limit, and only its start was kept">
          Cut
        </Badge>
      )}
    </>
  );
}

/** A capture in a list: its outcome, its prompt and, under that, the cause of its failure. */
export function CaptureLine({ capture }: { capture: CaptureSummary }): ReactNode {
  const { routine, failure, tool_call_count } = capture;
  const failing = capture.failing && !routine;
  return (
    <span className="flex min-w-0 gap-2.5">
      <StatusIcon
        tone={failing ? 'bad' : routine ? 'neutral' : 'good'}
        label={failing ? 'Failing' : routine ? 'Routine failure' : 'Not failing'}
        className={failing ? 'mt-0.5' : 'mt-0.5 opacity-60'}
      />
      <span className="min-w-0 flex-1">
        <span className="flex items-center gap-1.5">
          <span className={capture.preview ? 'truncate' : 'truncate text-muted'}>{captureTitle(capture)}</span>
          {tool_call_count > 0 && (
            <span title={plural(tool_call_count, 'tool call')} className="flex items-center gap-0.5 text-xs text-muted">
              <Wrench className="size-3" />
              {tool_call_count}
            </span>
          )}
          <CaptureMarks capture={capture} />
        </span>
        {failure && (
          <span className="block truncate text-xs/5 text-muted" title={failure.message}>
            <span className={routine ? 'mr-1 font-medium' : 'mr-1 font-medium text-bad'}>
              {routine ? 'Routine' : CAUSES[failure.kind]}
            </span>{' '}
            {failure.message}
          </span>
        )}
      </span>
    </span>
  );
}
