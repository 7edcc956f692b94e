import { answeredCalls } from '@/core/captures/answered-calls';
import { lastAssistantTurn } from '@/core/captures/turn-keys';
import { isSideRequest, isSummary, isTyped, typedCommand } from '@/core/captures/user-prompts';
import { geminiSummary } from '@/core/clients/gemini-requests';
import { refusalIn, TITLE_REQUEST, wasStopped } from '@/core/clients/profiles';
import { toolResultPart } from '@/core/dialects/parts';
import { digest } from '@/core/digest';
import { storableLabel } from '@/core/label';
import type { Capture, Message, ModelRequest, Part, ToolCall } from '@/core/records/capture';
import { type CaptureEvent, type LogNotes, logNotesSchema } from '@/core/records/events';
import { type CaptureRecord, isLog, isWhole } from '@/core/records/record';
import { excerpt, storableText } from '@/core/text';
import { eventsIn } from './message-events';
import { followUpEvents, skillFilesUsed } from './skills-at-work';

/** An event with its words: the person's message, their reason for a refusal, or the title. */
export type EventWithText = CaptureEvent & { text?: string };

const MOST_EVENTS = 2000;
const STORED_LENGTH = { prompt: 120, other: 500 };
/** Gemini CLI puts this in its model's mouth, between tool results that got no reply and the person's next message. */
const NO_REPLY = '[The previous response was interrupted before it completed.]';
/** opencode starts a compacted history with this message, and the summary as the reply to it. */
const SUMMARY_QUESTION = 'What did we do so far?';
/** A message that arrives when opencode's history is full reaches the model only here, in its request for a summary. */
const UNANSWERED = /^\n\n\[User\]: ((?:(?!\n\n?\[(?:Assistant|Tool)\b).){1,20000}?)\n<\/conversation>/s;

const keyOf = (...marks: unknown[]): string => digest(marks.join(' ')).slice(0, 8);

function withHash(event: EventWithText): EventWithText {
  return event.type === 'prompt' ? { ...event, hash: keyOf(event.text?.trim().slice(0, 1000)) } : event;
}

function refusals(calls: readonly ToolCall[], when?: 'reply'): EventWithText[] {
  return calls.flatMap(({ id, name, result }) => {
    const refusal = refusalIn(result ?? '');
    if (!refusal) return [];
    return { type: 'declined', name: storableLabel(name), text: refusal.reason, when, key: keyOf(id) };
  });
}

/** Those whose results the request brings. */
function refusalsSent(request: ModelRequest, fresh: readonly Message[]): EventWithText[] {
  const isRefusal = (part: Part): boolean => part.type === 'tool_result' && refusalIn(part.text) !== null;
  return fresh.some(({ parts }) => parts.some(isRefusal)) ? refusals(answeredCalls(request)) : [];
}

/** A log's request holds only what is new, and its tool calls have their own results. The next request has those
 * again, which alone tells of a refusal where the log begins after the call. */
function loggedEvents(notes: LogNotes, { exchanges, tool_calls }: Capture): EventWithText[] {
  const { title, compacted, client_texts, stops, later_texts = [], later_stops } = notes;
  const request = exchanges.at(-1)?.request;
  const fresh = request?.messages.slice(lastAssistantTurn(request.messages)?.end) ?? [];
  const brought = request ? [...refusalsSent(request, fresh), ...eventsIn(fresh, { client_texts, stops })] : [];
  const isUnmarked = compacted && !brought.some(({ type }) => type === 'compacted');
  const results = tool_calls.flatMap(({ id, name, result }) =>
    result && (refusalIn(result) || wasStopped(result)) ? toolResultPart(id, name, result) : [],
  );
  const later: Message[] = [
    { role: 'tool', parts: results },
    ...later_texts.map((text): Message => ({ role: 'user', parts: [{ type: 'text', text }] })),
  ];
  return [
    ...(isUnmarked ? [{ type: 'compacted' } as const] : []),
    ...brought,
    ...refusals(tool_calls, 'reply'),
    ...eventsIn(later, { client_texts, stops: later_stops }).map((event) => ({ ...event, when: 'later' as const })),
    ...(title ? [{ type: 'title', text: title } as const] : []),
  ];
}

function textsOf(messages: readonly Message[], role: Message['role']): string[] {
  // This runs over the whole history of every request, and `flatMap` takes several times as long as a loop.
  const texts: string[] = [];
  for (const message of messages) {
    if (message.role === role) for (const part of message.parts) if (part.type === 'text') texts.push(part.text);
  }
  return texts;
}

/** The client's own request, if that is what the model is working on. It may take several calls. */
function sideRequest(messages: readonly Message[]): string | undefined {
  const isAsked = (text: string): boolean =>
    isSideRequest(text) || isSummary(text) || isTyped({ type: 'text', text }) || typedCommand(text) !== null;
  const asked = textsOf(messages, 'user');
  // A client may put the person's message after its own, but only where that opens the conversation.
  const opening = messages.some(({ role }) => role === 'assistant') ? undefined : asked[0];
  return [textsOf(messages, 'system')[0], opening, asked.findLast(isAsked)].find((text) => text && isSideRequest(text));
}

/** What tells the request's compaction from others. Every later request has the summary too. */
function compactionIn(record: CaptureRecord, messages: readonly Message[]): string | undefined {
  const [first, second] = messages.filter(({ role }) => role !== 'system');
  const isAsked = first?.parts.length === 1 && textsOf([first], 'user')[0] === SUMMARY_QUESTION;
  if (isAsked && second) return textsOf([second], 'assistant').join();
  // A provider's own summary cannot be read, so it counts in the one request in which no reply follows it.
  const newest = messages.findLast(({ role }) => role === 'assistant')?.parts.at(-1);
  if (newest?.type === 'other' && newest.label === 'compaction') return JSON.stringify(record.request);
  return geminiSummary(messages) ?? textsOf(messages, 'user').findLast(isSummary);
}

/** Any other request repeats its history, so only what follows the last reply in it is new. */
function sentEvents(record: CaptureRecord, { exchanges, text: reply }: Capture): EventWithText[] {
  const sent = exchanges.at(-1)?.request;
  if (!sent) return [];
  const messages = sent.messages.filter((message) => textsOf([message], 'assistant')[0] !== NO_REPLY);
  const side = sideRequest(messages);
  if (side === TITLE_REQUEST && reply) return [{ type: 'side_call' }, { type: 'title', text: reply }];
  const unanswered = side && UNANSWERED.exec(side.slice(side.lastIndexOf('\n\n[User]: ')))?.[1];
  if (unanswered) return [{ type: 'prompt', text: unanswered, key: keyOf(side) }];
  if (side) return [{ type: 'side_call' }];

  const start = lastAssistantTurn(messages)?.end ?? 0;
  const fresh = messages.slice(start);
  const all = eventsIn(fresh);
  // A client may keep the person's earlier messages ahead of its summary.
  const news = all.slice(all.findLastIndex(({ type }) => type === 'compacted') + 1);
  const keyed = [...refusalsSent({ ...sent, messages }, fresh), ...news].map((event, at) => ({
    ...withHash(event),
    key: keyOf(start, at, event.type, event.text?.trim().slice(0, 1000)),
  }));
  const summary = compactionIn(record, messages);
  const goesOn = !summary && !news.some(({ type }) => type === 'prompt');
  const earlier = goesOn ? eventsIn(messages.slice(0, start)).findLast(({ type }) => type === 'prompt') : undefined;
  const hasNoTools = record.origin === 'gateway' && record.session !== undefined && sent.tools.length === 0;
  return [
    ...(hasNoTools ? [{ type: 'no_tools' } as const] : []),
    ...(summary ? [{ type: 'compacted', key: keyOf(summary.trim()) } as const] : []),
    ...keyed,
    ...(earlier ? [withHash({ ...earlier, when: 'earlier' })] : []),
  ];
}

/** What a capture of real traffic tells of its session, in order. The stored `events` have the same indexes. */
export function readEvents(record: CaptureRecord, capture: Capture): EventWithText[] {
  const origin = record.origin ?? 'upload';
  if (record.run !== undefined || origin === 'benchmark') return [];
  const events: EventWithText[] = isWhole(record)
    ? [...eventsIn(capture.conversation), ...refusals(capture.tool_calls, 'reply')]
    : isLog(origin) && origin !== 'otlp'
      ? loggedEvents((record.log_notes ? logNotesSchema.safeParse(record.log_notes).data : null) ?? {}, capture)
      : sentEvents(record, capture);
  for (const name of skillFilesUsed(capture.tool_calls)) events.push({ type: 'skill_file', name, when: 'reply' });
  const said = events.findLast(({ type, when }) => type === 'prompt' && !when)?.text;
  if (!isWhole(record)) events.push(...followUpEvents(said, capture));
  return events.slice(0, MOST_EVENTS);
}

/** The events as they are stored: apart from the start of their texts, which goes when the content does. */
export function splitEvents(found: EventWithText[]): { events: CaptureEvent[] | null; texts: string[] | null } {
  const texts = found.map(({ type, text = '' }) =>
    storableText(excerpt(text, STORED_LENGTH[type === 'prompt' ? type : 'other'])),
  );
  return {
    events: found.length > 0 ? found.map(({ text: _, ...event }) => event) : null,
    texts: texts.some(Boolean) ? texts : null,
  };
}
