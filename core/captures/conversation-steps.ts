import { groupBy } from '@/core/group-by';
import type { Message, Part, ToolCall } from '@/core/records/capture';
import { type NestedCall, nestCalls } from '@/core/records/inner-calls';
import { toolCallsOf } from './tool-calls';
import { isTyped } from './user-prompts';

/** One thing to read in a conversation. A tool call and its result are one step. */
export type Step = { role: Message['role'] | 'agent' } & (
  | Exclude<Part, { type: 'tool_call' }>
  | { type: 'tool_call'; call: NestedCall }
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

/** A client sends its instructions and reminders in a dozen pieces, which would push the prompt off the screen. */
function withClientTextJoined(steps: Step[]): Step[] {
  const isClients = (step: Step | undefined): step is Extract<Step, { type: 'text' }> =>
    step?.type === 'text' && (step.role === 'system' || (step.role === 'user' && !isTyped(step)));
  const joined: Step[] = [];
  for (const step of steps) {
    const last = joined.at(-1);
    if (isClients(step) && isClients(last) && last.role === step.role) last.text += `\n\n${step.text}`;
    else joined.push(step);
  }
  return joined;
}

type CallStep = Extract<Step, { type: 'tool_call' }>;

/** One call of the model's can stand for several, such as those of a script. They get its id with an ending. */
const ID_ENDING = /(?:#\d+)?(?:\+\d+)?$/;

/** The step at which the model asked for each own call: the newest with its id, else the newest with its name. */
function findAsked(steps: CallStep[], ownCalls: ToolCall[]): Map<ToolCall, CallStep> {
  const asked = new Map<ToolCall, CallStep>();
  const byId = groupBy(steps, ({ call }) => call.id);
  for (const call of ownCalls.toReversed()) {
    if (call.id === null) continue;
    // A provider may use one id again in every turn.
    const step = byId.get(call.id)?.pop() ?? byId.get(call.id.replace(ID_ENDING, ''))?.at(-1);
    if (step) asked.set(call, step);
  }
  const taken = new Set(asked.values());
  const byName = groupBy(
    steps.filter((step) => !taken.has(step)),
    ({ call }) => call.name,
  );
  for (const call of ownCalls.toReversed()) {
    const step = asked.has(call) ? undefined : byName.get(call.client_name ?? call.name)?.pop();
    if (step) asked.set(call, step);
  }
  return asked;
}

/**
 * A conversation as it is read. `calls` are the capture's own, which know durations and results that came later:
 * they take the place of the calls that asked for them. One that the messages do not hold, such as a sub-agent's, goes
 * before the next that they do, else at the end. `reply` is what an agent's program answered: it comes last of all.
 */
export function conversationSteps(messages: Message[], calls: ToolCall[] = [], reply?: string): Step[] {
  const ownCalls = nestCalls(calls);
  const paired = reply === undefined ? pairedSteps(messages) : withClientTextJoined(pairedSteps(messages));
  const asked = findAsked(
    paired.filter((step) => step.type === 'tool_call'),
    ownCalls,
  );
  const inPlaceOf = new Map<Step, Step[]>();
  let unplaced: Step[] = [];
  for (const call of ownCalls) {
    const step = asked.get(call);
    const result = call.result ?? step?.call.result ?? null;
    unplaced.push({ role: step?.role ?? 'assistant', type: 'tool_call', call: { ...call, result } });
    if (!step) continue;
    inPlaceOf.set(step, (inPlaceOf.get(step) ?? []).concat(unplaced));
    unplaced = [];
  }
  const steps = paired.flatMap((step) => inPlaceOf.get(step) ?? step);
  if (!reply?.trim()) return steps.concat(unplaced);
  const last = steps.at(-1);
  const isModels = last?.type === 'text' && last.role === 'assistant' && last.text.trim() === reply.trim();
  return isModels
    ? steps.slice(0, -1).concat(unplaced, last)
    : steps.concat(unplaced, { role: 'agent', type: 'text', text: reply });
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
