import type { ReactNode } from 'react';
import { AssertionList } from '@/components/capture/assertion-list';
import { ToolCallView } from '@/components/capture/tool-call-view';
import { LongText } from '@/components/text/long-text';
import { Notice } from '@/components/ui/notice';
import { isFailedCall } from '@/core/captures/score';
import type { CaptureDetail } from '@/core/captures/views';
import { plural } from '@/core/format/number';
import type { AssertionResult, Failure } from '@/core/records/capture';

const SHOWN_CALLS = 5;

const hasFailed = ({ passed }: AssertionResult): boolean => passed === false;

function headline({ kind }: Failure, { status, assertions, run_id }: CaptureDetail): string {
  if (kind === 'tool') return 'A tool call failed';
  const failed = assertions.filter(hasFailed).length;
  if (kind === 'assertion')
    return failed > 0 ? `${failed} of ${plural(assertions.length, 'assertion')} failed` : 'An assertion failed';
  if (status >= 400) return 'The provider returned an error';
  return run_id === null ? 'The call ended in an error' : 'The trial could not finish';
}

/** Why a capture is failing, with the evidence: the first failed call is already open. */
export function FailureView({ capture }: { capture: CaptureDetail }): ReactNode {
  const { failure, record } = capture;
  const calls = capture.tool_calls.filter(isFailedCall);
  const assertions = capture.assertions.filter(hasFailed);
  if (!failure && !record?.errored) return null;
  // The stored message is an excerpt, and without content it only names the kind of failure.
  const message = record && (capture.error ?? failure?.message);
  return (
    <section aria-label="Failure" className="mb-4 flex flex-col gap-2">
      {failure && (
        <Notice tone="bad" title={headline(failure, capture)}>
          {message && !(failure.kind === 'assertion' && assertions.length > 0) && <LongText text={message} />}
        </Notice>
      )}
      {record?.errored && (
        <Notice tone="warn" title="This trial could not be served, so it stays out of its run’s scores">
          {record.errored !== message && <LongText text={record.errored} />}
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
