import type { ReactNode } from 'react';
import { AssertionList } from '@/components/capture/assertion-list';
import { ToolCallView } from '@/components/capture/tool-call-view';
import { LongText } from '@/components/text/long-text';
import { Notice } from '@/components/ui/notice';
import type { Failure } from '@/core/capture/capture';
import type { CaptureDetail } from '@/core/capture/views';
import { plural } from '@/core/format/number';

const SHOWN_CALLS = 5;

function headline({ kind }: Failure, status: number): string {
  if (kind === 'tool') return 'A tool call failed';
  if (kind === 'assertion') return 'An assertion failed';
  return status >= 400 ? `The provider answered with HTTP ${status}` : 'The call ended in an error';
}

/** Why a capture is failing, with the evidence: the first failed call is already open. */
export function FailureView({ capture }: { capture: CaptureDetail }): ReactNode {
  const { failure, status, record } = capture;
  const calls = capture.tool_calls.filter((call) => call.error !== null);
  const assertions = capture.assertions.filter((assertion) => assertion.passed === false);
  if (!failure && !record?.errored) return null;
  return (
    <section aria-label="Failure" className="flex flex-col gap-2">
      {failure && (
        <Notice tone="bad" title={headline(failure, status)}>
          <LongText text={failure.message} />
        </Notice>
      )}
      {record?.errored && (
        <Notice tone="warn" title="This trial could not be served, so it stays out of its run’s scores">
          {record.errored !== failure?.message && <LongText text={record.errored} />}
        </Notice>
      )}
      {calls.slice(0, SHOWN_CALLS).map((call, index) => (
        <ToolCallView key={index} call={call} defaultOpen={index === 0} />
      ))}
      {calls.length > SHOWN_CALLS && (
        <p className="text-muted">The conversation holds {plural(calls.length - SHOWN_CALLS, 'more failed call')}.</p>
      )}
      {assertions.length > 0 && <AssertionList assertions={assertions} />}
    </section>
  );
}
