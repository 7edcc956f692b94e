import { conversationSteps, type Step } from '@/core/captures/conversation-steps';
import { lastAssistantTurn } from '@/core/captures/turn-keys';
import { isSummary, isTyped, typedCommand, withoutEditorContext } from '@/core/captures/user-prompts';
import { digest } from '@/core/digest';
import type { Capture, Message, Part } from '@/core/records/capture';
import type { EventWithText } from './read-events';
import type { CallDetail } from './views';

type Said = Pick<Capture, 'conversation' | 'exchanges' | 'tool_calls'>;

/** What the calls so far have put on the page. Texts are kept as digests, since they may be large. */
export interface Shown {
  /** False until a call has shown the history that later requests repeat. */
  history: boolean;
  instructions: Set<string>;
  /** The ids and the texts of tool results. */
  results: Set<string>;
}

export function promptsIn(events: EventWithText[]): string[] {
  return events.flatMap(({ type, text = '' }) => (type === 'prompt' ? text : []));
}

/** The part as it was typed. Null if the client wrote it. */
function typedText(part: Part): string | null {
  if (part.type !== 'text') return null;
  return typedCommand(part.text) ?? (isTyped(part) ? withoutEditorContext(part.text) : null);
}

/** Of a capture that is a conversation in itself, the part from the prompt that is its event `index` to the next. */
export function partOfTurn(capture: Said, events: EventWithText[], index: number): Said {
  const prompts = promptsIn(events);
  const starts: number[] = [];
  for (const [at, { role, parts }] of capture.conversation.entries()) {
    const texts = role === 'user' ? parts.flatMap((part) => typedText(part) ?? []) : [];
    for (const text of texts) if (prompts[starts.length]?.startsWith(text)) starts.push(at);
  }
  if (starts.length < 2) return capture;
  const nth = promptsIn(events.slice(0, index)).length;
  const conversation = capture.conversation.slice(nth === 0 ? 0 : starts[nth], starts[nth + 1]);
  const ids = new Set(
    conversation.flatMap(({ parts }) => parts.flatMap((part) => (part.type === 'tool_call' ? part.id : []))),
  );
  return { ...capture, conversation, tool_calls: capture.tool_calls.filter(({ id }) => id !== null && ids.has(id)) };
}

/** The agent's last words, if the conversation ends with them. */
export function closingText({ conversation }: Said): string | null {
  const last = conversation.at(-1);
  if (last?.role !== 'assistant' || last.parts.some(({ type }) => type === 'tool_call')) return null;
  return last.parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n') || null;
}

/** Who wrote a request's prompts. `shown` is for the person's, where the page has them already. */
export type Author = 'person' | 'shown' | 'agent' | 'client';

/** Whatever else is in the user's role was not typed by the person, and becomes a part with a label that says so. */
export function withAuthors(capture: Said, whole: boolean, prompts: string[], author: Author): Said {
  const sent = capture.exchanges.at(-1)?.request.messages ?? [];
  const firstNew = whole || author === 'agent' ? 0 : (lastAssistantTurn(sent)?.end ?? 0);
  function labelled(part: Part): Part[] {
    if (part.type !== 'text' || !part.text.trim()) return [part];
    const text = typedText(part);
    if (text === null || author === 'client' || !prompts.some((prompt) => prompt.includes(text))) {
      const label = isSummary(part.text) ? 'Summary of the history' : 'Added by the client';
      return [{ type: 'other', label, text: part.text }];
    }
    if (author === 'agent') return [{ type: 'other', label: 'Brief', text }];
    return author === 'shown' ? [] : [{ type: 'text', text }];
  }
  const conversation = capture.conversation.map((message, at) =>
    message.role === 'user' && at >= firstNew ? { ...message, parts: message.parts.flatMap(labelled) } : message,
  );
  return { ...capture, conversation };
}

function withoutShown({ role, parts }: Message, shown: Shown): Message {
  const isShown = (part: Part): boolean =>
    part.type === 'tool_result'
      ? shown.results.has(digest(part.text)) || (part.id !== null && shown.results.has(part.id))
      : role === 'system' && part.type === 'text' && shown.instructions.has(digest(part.text));
  return { role, parts: parts.filter((part) => !isShown(part)) };
}

/** A client sends its instructions and reminders in many pieces, which become one line to open. */
function withAsidesJoined(steps: Step[]): Step[] {
  const labelOf = (step: Exclude<Step, { type: 'tool_call' }>): string | false =>
    step.text !== '' && (step.type === 'other' ? step.label : step.role === 'system' && step.role);
  const joined: Step[] = [];
  for (const step of steps) {
    const last = joined.at(-1);
    if (
      step.type !== 'tool_call' &&
      last &&
      last.type !== 'tool_call' &&
      labelOf(step) &&
      labelOf(step) === labelOf(last)
    )
      last.text += `\n\n${step.text}`;
    else joined.push(step);
  }
  return joined;
}

/**
 * What a capture adds to its session: the messages after the last reply in its request, and its own reply. `whole` is
 * for a capture that is a conversation in itself. It adds to `shown`.
 */
export function newSteps({ conversation, exchanges, tool_calls }: Said, whole: boolean, shown: Shown): Step[] {
  const sent = exchanges.at(-1)?.request.messages ?? [];
  const repeated = whole || !shown.history ? 0 : (lastAssistantTurn(sent)?.end ?? 0);
  const fresh = conversation.filter(({ role }, index) => index >= repeated || role === 'system');
  const steps = conversationSteps(whole ? fresh : fresh.map((message) => withoutShown(message, shown)), tool_calls);

  shown.history = true;
  for (const step of steps)
    if (step.role === 'system' && step.type === 'text') shown.instructions.add(digest(step.text));
  for (const { id, result } of tool_calls)
    if (result !== null) shown.results.add(digest(result)).add(id ?? digest(result));
  return withAsidesJoined(steps);
}

const LONGEST_TEXT = 20_000;

/** Keeps a page light. The capture's own page has all of it. */
export function shortText(text: string): string {
  // A slice would keep the whole text in memory; this is a copy.
  return text.length <= LONGEST_TEXT ? text : `${Buffer.from(text.slice(0, LONGEST_TEXT))}…`;
}

export function shortenSteps(steps: Step[]): Pick<CallDetail, 'steps' | 'shortened'> {
  let shortened = false;
  function shorten(text: string): string {
    shortened ||= text.length > LONGEST_TEXT;
    return shortText(text);
  }
  const short = steps.map((step): Step => {
    if (step.type !== 'tool_call') return { ...step, text: shorten(step.text) };
    const { arguments: given, result, error } = step.call;
    const json = JSON.stringify(given ?? {});
    const texts = { result: result && shorten(result), error: error && shorten(error) };
    return { ...step, call: { ...step.call, ...texts, arguments: json.length > LONGEST_TEXT ? shorten(json) : given } };
  });
  return { steps: short, shortened };
}
