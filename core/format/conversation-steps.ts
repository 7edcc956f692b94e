import type { Message, Part, ToolCall } from '@/core/capture/capture';
import { toolCallsOf } from '@/core/capture/tool-calls';
import { isTyped } from '@/core/capture/user-prompts';
import { groupBy } from '@/core/group-by';

/** One thing to read in a conversation. A tool call and its result are one step. */
export type Step = { role: Message['role'] } & (
  | Exclude<Part, { type: 'tool_call' }>
  | { type: 'tool_call'; call: ToolCall }
);

function pairedSteps(messages: Message[]): Step[] {
  const calls = toolCallsOf(messages);
  const paired = new Set(calls.map((call) => call.result));
  const nextCall = calls.values();
  return messages.flatMap(({ role, parts }) =>
    parts.flatMap((part): Step[] => {
      if (part.type === 'tool_call') {
        const call = nextCall.next().value;
        return call ? [{ role, type: 'tool_call', call }] : [];
      }
      const redundant =
        part.type === 'tool_result' ? paired.has(part.text) : part.type !== 'other' && !part.text.trim();
      return redundant ? [] : [{ role, ...part }];
    }),
  );
}

/**
 * A conversation as it is read. `ownCalls` are the capture's own, which know durations and results that came later:
 * they take the place of the newest calls of the same name, and follow at the end if the messages do not hold them.
 */
export function conversationSteps(messages: Message[], ownCalls: ToolCall[] = []): Step[] {
  const steps = pairedSteps(messages);
  const calls = steps.filter((step) => step.type === 'tool_call');
  const byName = groupBy(calls, ({ call }) => call.name);
  const unplaced: Step[] = [];
  for (const call of ownCalls.toReversed()) {
    const step = byName.get(call.name)?.pop();
    if (step) step.call = { ...call, result: call.result ?? step.call.result };
    else unplaced.push({ role: 'assistant', type: 'tool_call', call });
  }
  return steps.concat(unplaced.reverse());
}

const SHORT_CONVERSATION = 10;
const OPEN_STEPS = 30;

/**
 * Which steps start out unfolded: all of a short conversation, else the newest prompt and the last steps after it.
 * With `fromStep`, the first steps from that one on.
 */
export function openSteps(steps: Step[], fromStep?: number): Set<number> {
  const indexes = [...steps.keys()];
  if (fromStep !== undefined) return new Set(indexes.slice(fromStep, fromStep + OPEN_STEPS));
  if (steps.length <= SHORT_CONVERSATION) return new Set(indexes);
  const prompt = steps.findLastIndex((step) => step.role === 'user' && step.type === 'text' && isTyped(step));
  return new Set([prompt, ...indexes.slice(prompt + 1).slice(-OPEN_STEPS)]);
}

/** Which steps start out unfolded where none is repeated history: how it began and how it ended. */
export function bothEnds(steps: Step[]): Set<number> {
  const indexes = [...steps.keys()];
  return new Set([...indexes.slice(0, OPEN_STEPS), ...indexes.slice(-OPEN_STEPS)]);
}
