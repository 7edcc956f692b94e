import { answeredCalls } from '@/core/captures/answered-calls';
import { lastAssistantTurn } from '@/core/captures/turn-keys';
import { isSummary, isTyped, typedCommand, withoutEditorContext } from '@/core/captures/user-prompts';
import { CLIENT_PROFILES, refusalIn } from '@/core/clients/profiles';
import { digest } from '@/core/digest';
import { storableLabel } from '@/core/label';
import type { Capture, Message, ModelRequest, Part, ToolCall } from '@/core/records/capture';
import { type CaptureEvent, type LogNotes, logNotesSchema } from '@/core/records/events';
import { type CaptureRecord, isLog, isWhole } from '@/core/records/record';
import { excerpt, storableText } from '@/core/text';
import { skillFilesUsed } from './skills-at-work';

/** An event with its words: the person's message, their reason for a refusal, or the title. */
export type EventWithText = CaptureEvent & { text?: string };

const MOST_EVENTS = 2000;
const STORED_LENGTH = { prompt: 120, other: 500 };
/** The result of Claude Code's `Skill` tool. The next text is that skill or command, in the person's role. */
const LAUNCHED = /^Launching skill: /;

const keyOf = (...marks: unknown[]): string => digest(marks.join(' ')).slice(0, 8);

function isInterruption(text: string): boolean {
  return CLIENT_PROFILES.some(({ interruption }) => interruption?.test(text));
}

/** What the person did in these messages, in order. */
function eventsIn(messages: readonly Message[], clientTexts: readonly string[]): EventWithText[] {
  const events: EventWithText[] = [];
  let expansions = 0;
  for (const { role, parts } of messages) {
    if (role === 'assistant') expansions = 0;
    if (role !== 'user' && role !== 'tool') continue;
    let prompt: EventWithText | undefined;
    for (const part of parts) {
      if (part.type === 'tool_result' && LAUNCHED.test(part.text)) expansions++;
      if (part.type === 'other' && part.label === 'compaction') events.push({ type: 'compacted' });
      if (part.type !== 'text' || role !== 'user') continue;
      const { text } = part;
      const command = typedCommand(text);
      const marker = isInterruption(text) ? 'interrupted' : isSummary(text) ? 'compacted' : null;
      if (command || marker) {
        events.push(marker ? { type: marker } : { type: 'prompt', text: command ?? '' });
        [prompt, expansions] = [undefined, command ? 1 : 0];
      } else if (expansions > 0 && !text.trimStart().startsWith('<')) expansions--;
      else if (!isTyped(part) || clientTexts.some((opening) => text.startsWith(opening))) continue;
      else if (prompt) prompt.text += `\n\n${text}`;
      else {
        prompt = { type: 'prompt', text: withoutEditorContext(text) };
        events.push(prompt);
      }
    }
  }
  return events;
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
  const { title, compacted, client_texts = [], later_texts = [] } = notes;
  const later = later_texts.map((text): Message => ({ role: 'user', parts: [{ type: 'text', text }] }));
  const request = exchanges.at(-1)?.request;
  const fresh = request?.messages.slice(lastAssistantTurn(request.messages)?.end) ?? [];
  const brought = request ? [...refusalsSent(request, fresh), ...eventsIn(fresh, client_texts)] : [];
  const isUnmarked = compacted && !brought.some(({ type }) => type === 'compacted');
  return [
    ...(isUnmarked ? [{ type: 'compacted' } as const] : []),
    ...brought,
    ...refusals(tool_calls, 'reply'),
    ...eventsIn(later, client_texts).map((event) => ({ ...event, when: 'later' as const })),
    ...(title ? [{ type: 'title', text: title } as const] : []),
  ];
}

/** Any other request repeats its history, so only what follows the last reply in it is new. */
function sentEvents(record: CaptureRecord, { exchanges }: Capture): EventWithText[] {
  const request = exchanges.at(-1)?.request;
  if (!request) return [];
  const start = lastAssistantTurn(request.messages)?.end ?? 0;
  const fresh = request.messages.slice(start);
  const all = eventsIn(fresh, []);
  // A client may keep the person's earlier messages ahead of its summary.
  const summary = all.findLastIndex(({ type }) => type === 'compacted');
  const events = [...refusalsSent(request, fresh), ...all.slice(Math.max(0, summary))];
  const keyed = events.map((event, at) => ({
    ...event,
    key: keyOf(start, at, event.type, event.text?.slice(0, 1000)),
  }));
  const hasNoTools = record.origin === 'gateway' && record.session !== undefined && request.tools.length === 0;
  return hasNoTools ? [{ type: 'no_tools' }, ...keyed] : keyed;
}

/** What a capture of real traffic tells of its session, in order. The stored `events` have the same indexes. */
export function readEvents(record: CaptureRecord, capture: Capture): EventWithText[] {
  const origin = record.origin ?? 'upload';
  if (record.run !== undefined || origin === 'benchmark') return [];
  const events = isWhole(record)
    ? [...eventsIn(capture.conversation, []), ...refusals(capture.tool_calls, 'reply')]
    : isLog(origin) && origin !== 'otlp'
      ? loggedEvents((record.log_notes ? logNotesSchema.safeParse(record.log_notes).data : null) ?? {}, capture)
      : sentEvents(record, capture);
  for (const name of skillFilesUsed(capture.tool_calls)) events.push({ type: 'skill_file', name, when: 'reply' });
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
