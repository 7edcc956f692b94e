'use client';

import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { AssertionList } from '@/components/capture/assertion-list';
import { ConversationView } from '@/components/capture/conversation-view';
import { Notice } from '@/components/ui/notice';
import { type Tab, Tabs } from '@/components/ui/tabs';
import type { CaptureDetail } from '@/core/capture/views';
import { CaptureFacts } from './capture-facts';
import { ContextSplit } from './context-split';
import { FailureView } from './failure-view';
import { RawView } from './raw-view';

function tabsOf({ conversation, tool_calls, assertions, context, record }: CaptureDetail): Tab[] {
  const tabs: (Tab | false)[] = [
    record !== null && {
      value: 'conversation',
      label: 'Conversation',
      content: <ConversationView messages={conversation} toolCalls={tool_calls} />,
    },
    assertions.length > 0 && {
      value: 'assertions',
      label: 'Assertions',
      count: assertions.length,
      content: <AssertionList assertions={assertions} />,
    },
    context.length > 0 && { value: 'context', label: 'Context', content: <ContextSplit blocks={context} /> },
    record !== null && { value: 'raw', label: 'Raw', content: <RawView record={record} /> },
  ];
  return tabs.filter((tab) => tab !== false);
}

/** The failure first, then the figures, then everything that was said. Given room, the figures move to the side. */
export function CaptureView({ capture }: { capture: CaptureDetail }): ReactNode {
  const [tab, setTab] = useQueryState('tab', { defaultValue: 'conversation' });
  const tabs = tabsOf(capture);
  return (
    <div className="flex flex-col gap-4 @4xl:relative @4xl:min-h-160 @4xl:pr-88">
      <FailureView capture={capture} />
      <div className="rounded-lg border p-3 @4xl:absolute @4xl:top-0 @4xl:right-0 @4xl:w-82 @4xl:p-4">
        <CaptureFacts capture={capture} />
      </div>
      {capture.record === null && (
        <Notice title="No content was kept">
          The team “{capture.team}” kept usage only when this was captured, so there are no prompts or replies to show.
        </Notice>
      )}
      {tabs.length > 0 && <Tabs label="Parts of the capture" tabs={tabs} value={tab} onChange={setTab} />}
    </div>
  );
}
