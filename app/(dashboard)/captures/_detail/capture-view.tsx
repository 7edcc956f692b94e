'use client';

import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { AssertionList } from '@/components/capture/assertion-list';
import { ChangedFiles } from '@/components/capture/changed-files';
import { ConversationView } from '@/components/capture/conversation-view';
import { CommandList, ToolCallDetail, ToolCallView } from '@/components/capture/tool-call-view';
import { Waterfall } from '@/components/capture/waterfall';
import { LongText } from '@/components/text/long-text';
import { Notice } from '@/components/ui/notice';
import { type Tab, Tabs } from '@/components/ui/tabs';
import { TextLink } from '@/components/ui/text-link';
import { commandOf } from '@/core/captures/command';
import { isFailedCall } from '@/core/captures/score';
import type { CaptureDetail } from '@/core/captures/views';
import { plural } from '@/core/format/number';
import { sessionHref } from '@/core/links';
import type { AssertionResult, Failure } from '@/core/records/capture';
import { nestCalls } from '@/core/records/inner-calls';
import { type CaptureRecord, isLog, isWhole } from '@/core/records/record';
import { CaptureActions } from './capture-actions';
import { CaptureFacts, CaptureLabels } from './capture-facts';
import { ContextSplit } from './context-split';
import { RawView } from './raw-view';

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
function FailureView({ capture }: { capture: CaptureDetail }): ReactNode {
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

function Conversation({ capture, record }: { capture: CaptureDetail; record: CaptureRecord }): ReactNode {
  const { id, origin, session, team, conversation, tool_calls, timing } = capture;
  const calls = nestCalls(tool_calls).values();
  const spans = timing.map((span) => ({ ...span, call: span.kind === 'tool' ? calls.next().value : undefined }));
  return (
    <div className="flex flex-col gap-4">
      <Waterfall spans={spans} firstRows={8} detailOf={({ call }) => call && <ToolCallDetail call={call} />} />
      {isLog(origin) && origin !== 'otlp' && (
        <p className="text-muted">
          A log holds only what was new in this call.{' '}
          <TextLink href={sessionHref({ session, team, at: id })}>Read its session</TextLink> for the rest.
        </p>
      )}
      <ConversationView
        messages={conversation}
        toolCalls={tool_calls}
        reply={record.reply_text}
        whole={isWhole(record)}
      />
    </div>
  );
}

function tabsOf(capture: CaptureDetail): Tab[] {
  const { id, assertions, context, record, file_changes } = capture;
  const commands = capture.tool_calls.filter((call) => commandOf(call) !== null);
  const tabs: (Tab | false)[] = [
    record !== null && {
      value: 'conversation',
      label: 'Conversation',
      content: <Conversation capture={capture} record={record} />,
    },
    commands.length > 0 && {
      value: 'commands',
      label: 'Commands',
      count: commands.length,
      content: <CommandList commands={commands} />,
    },
    file_changes !== null && {
      value: 'files',
      label: 'Files',
      count: file_changes.files.length + file_changes.omitted,
      content: <ChangedFiles captureId={id} changes={file_changes} />,
    },
    assertions.length > 0 && {
      value: 'assertions',
      label: 'Assertions',
      count: assertions.length,
      content: <AssertionList assertions={assertions} />,
    },
    context.length > 0 && { value: 'context', label: 'Context', content: <ContextSplit capture={capture} /> },
    record !== null && { value: 'raw', label: 'Raw', content: <RawView record={record} /> },
  ];
  return tabs.filter((tab) => tab !== false);
}

/** The failure first, then the figures, then everything that was said. Given room, the figures move to the side. */
export function CaptureView({ capture }: { capture: CaptureDetail }): ReactNode {
  const [tab, setTab] = useQueryState('tab', { defaultValue: 'conversation' });
  const tabs = tabsOf(capture);
  return (
    <div className="grid grid-cols-1 items-start gap-x-6 @4xl:grid-cols-[minmax(0,1fr)_22rem] @4xl:grid-rows-[auto_1fr]">
      <FailureView capture={capture} />
      <div className="mb-3 rounded-lg border px-3 pt-3 pb-2 @4xl:col-start-2 @4xl:row-span-2 @4xl:row-start-1">
        <CaptureFacts capture={capture} />
        <CaptureLabels capture={capture} />
        <CaptureActions capture={capture} />
      </div>
      <div className="flex flex-col gap-3">
        {capture.record === null && (
          <Notice title={capture.content_expired ? 'Its content has expired' : 'No content was kept'}>
            {capture.content_expired
              ? `It is past the retention period of the team “${capture.team}”.`
              : `The team “${capture.team}” kept usage only, or this call repeated one that was deleted.`}{' '}
            Its tokens, cost and score remain, but no prompts, replies or files.
          </Notice>
        )}
        {tabs.length > 0 && <Tabs label="Parts of the capture" tabs={tabs} value={tab} onChange={setTab} />}
      </div>
    </div>
  );
}
