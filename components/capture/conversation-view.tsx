'use client';

import clsx from 'clsx';
import { ChevronsUpDown } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { JsonView } from '@/components/text/json-view';
import { LongText } from '@/components/text/long-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Disclosure } from '@/components/ui/disclosure';
import { bothEnds, conversationSteps, openSteps, type Step } from '@/core/captures/conversation-steps';
import { isTyped } from '@/core/captures/user-prompts';
import { formatCount, plural } from '@/core/format/number';
import type { Message, ToolCall } from '@/core/records/capture';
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

export function StepView({ step, open, routine }: { step: Step; open?: boolean; routine?: boolean }): ReactNode {
  switch (step.type) {
    case 'tool_call':
      return <ToolCallView call={step.call} defaultOpen={open} routine={routine} />;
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

const SPEAKERS = {
  system: 'System',
  user: 'User',
  assistant: 'Assistant',
  tool: 'Tool',
  agent: 'The agent’s reply',
} as const;
const UNFOLD_STEPS = 100;

interface Folding {
  /** None of it repeats an earlier call, so only the middle of a very long one is folded. */
  whole?: boolean;
  /** Marks and opens this step, and folds everything before it in place of everything before the newest prompt. */
  fromStep?: number;
}

interface ConversationViewProps extends Folding {
  messages: Message[];
  /** The capture's own calls, which add durations and results. */
  toolCalls?: ToolCall[];
  /** What an agent's program answered. */
  reply?: string;
}

function Fold({ steps, last, onUnfold }: { steps: number; last: boolean; onUnfold: () => void }): ReactNode {
  const folded = plural(steps, last ? 'later step' : 'earlier step');
  return (
    <li className="my-1 flex items-center gap-2 before:h-px before:flex-1 before:bg-line after:h-px after:flex-1 after:bg-line">
      <Button variant="ghost" size="sm" onClick={onUnfold} icon={<ChevronsUpDown />}>
        Show {steps > UNFOLD_STEPS ? `${formatCount(UNFOLD_STEPS)} of ${folded}` : folded}
      </Button>
    </li>
  );
}

/** Folded steps are not rendered at all. Give it a `key` where it may be handed another conversation. */
export function StepList({ steps, fromStep, whole }: Folding & { steps: Step[] }): ReactNode {
  const [open, setOpen] = useState(() => (whole ? bothEnds(steps) : openSteps(steps, fromStep)));
  const items: ReactNode[] = [];
  let folded: number[] = [];

  function closeFold(last: boolean): void {
    if (folded.length === 0) return;
    const next = last ? folded.slice(0, UNFOLD_STEPS) : folded.slice(-UNFOLD_STEPS);
    const unfold = (): void => setOpen(new Set([...open, ...next]));
    items.push(<Fold key={`fold-${folded[0]}`} steps={folded.length} last={last} onUnfold={unfold} />);
    folded = [];
  }

  for (const [index, step] of steps.entries()) {
    if (!open.has(index)) {
      folded.push(index);
      continue;
    }
    const newSpeaker = folded.length > 0 || steps[index - 1]?.role !== step.role;
    closeFold(false);
    items.push(
      <li
        key={index}
        aria-current={index === fromStep || undefined}
        className="min-w-0 border-accent aria-[current]:border-l-2 aria-[current]:pl-3"
      >
        {newSpeaker && (
          <p className={clsx('mb-1 text-xs font-semibold', index > 0 && 'mt-1.5')}>{SPEAKERS[step.role]}</p>
        )}
        <StepView step={step} open={index === fromStep} />
      </li>,
    );
  }
  closeFold(true);

  if (items.length === 0) return <p className="text-muted">This capture holds no messages.</p>;
  return (
    <ol aria-label="Conversation" className="flex flex-col gap-2">
      {items}
    </ol>
  );
}

export function ConversationView({ messages, toolCalls, reply, ...folding }: ConversationViewProps): ReactNode {
  const steps = useMemo(() => conversationSteps(messages, toolCalls, reply), [messages, toolCalls, reply]);
  return <StepList steps={steps} {...folding} />;
}
