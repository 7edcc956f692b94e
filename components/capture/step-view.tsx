'use client';

import type { ReactNode } from 'react';
import { JsonView } from '@/components/text/json-view';
import { LongText } from '@/components/text/long-text';
import { Badge } from '@/components/ui/badge';
import { Disclosure } from '@/components/ui/disclosure';
import type { Step } from '@/core/captures/conversation-steps';
import { isTyped } from '@/core/captures/user-prompts';
import { excerpt } from '@/core/text';
import { Labelled, ToolCallView } from './tool-call-view';

/** Text that is seldom what a reader came for: one line until it is opened. */
function Aside({ label, text }: { label: string; text: string }): ReactNode {
  if (!text) return <Badge>{excerpt(label, 40)}</Badge>;
  return (
    <Disclosure
      summaryClassName="text-muted hover:text-ink"
      summary={
        <span className="truncate">
          <span className="mr-1.5 font-medium">{label}</span> {excerpt(text, 140)}
        </span>
      }
    >
      <div className="mt-1 ml-1.5 border-l pl-3">
        <LongText text={text} />
      </div>
    </Disclosure>
  );
}

export function StepView({ step, open }: { step: Step; open?: boolean }): ReactNode {
  switch (step.type) {
    case 'tool_call':
      return <ToolCallView call={step.call} defaultOpen={open} />;
    case 'tool_result':
      return (
        <Labelled label={`${step.is_error ? 'Error from' : 'Result of'} ${step.name ?? 'an earlier tool call'}`}>
          <JsonView value={step.text} />
        </Labelled>
      );
    case 'reasoning':
      return <Aside label="Reasoning" text={step.text} />;
    case 'other':
      return <Aside label={step.label} text={step.text} />;
    case 'text':
      if (step.role === 'system') return <Aside label="Instructions" text={step.text} />;
      if (step.role === 'user' && !isTyped(step)) return <Aside label="Added by the client" text={step.text} />;
      return (
        <div className={step.role === 'user' ? 'rounded-lg bg-hover/70 px-3 py-2' : 'py-0.5'}>
          <LongText text={step.text.trim()} />
        </div>
      );
  }
}
