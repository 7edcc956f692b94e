import { digest } from '@/core/digest';
import type { Paging } from '@/core/page-of';
import type { Capture, Message } from '@/core/records/capture';
import { conversationSteps, type Step } from './conversation-steps';
import type { Span } from './timing';
import { lastAssistantTurn } from './turn-keys';
import type { CaptureSummary } from './views';

/** One capture of a session, less what the captures before it have shown. */
export interface Turn {
  capture: CaptureSummary;
  /** Null where its content is not kept. */
  steps: Step[] | null;
  /** Some text was too long, and only its start is here. */
  shortened: boolean;
  timing: Span[];
}

export interface Session {
  session: string;
  team: string;
  /** The start of its first prompt; null where that is not kept. */
  preview: string | null;
  started_at: string;
  ended_at: string;
  input_tokens: number | null;
  output_tokens: number | null;
  /** Over the priced captures. */
  cost_usd: number | null;
  unpriced: number;
  failing: number;
  /** The first few failing captures, with their place in the session, from 1. */
  failures: { id: string; turn: number; message: string }[];
  turns: Turn[];
  paging: Paging;
}

/** What the turns so far have put on the page. Texts are kept as digests, since they may be large. */
export interface Shown {
  /** False until a turn has shown the history that later requests repeat. */
  history: boolean;
  instructions: Set<string>;
  /** The ids and the texts of tool results. */
  results: Set<string>;
}

function withoutShown({ role, parts }: Message, shown: Shown): Message {
  const isShown = (part: Message['parts'][number]): boolean =>
    part.type === 'tool_result'
      ? shown.results.has(digest(part.text)) || (part.id !== null && shown.results.has(part.id))
      : role === 'system' && part.type === 'text' && shown.instructions.has(digest(part.text));
  return { role, parts: parts.filter((part) => !isShown(part)) };
}

/**
 * What a capture adds to its session: the messages after the last reply in its request, and its own reply. `whole` is
 * for a capture that is a conversation in itself. It adds to `shown`.
 */
export function newSteps(
  capture: Pick<Capture, 'conversation' | 'exchanges' | 'tool_calls'>,
  whole: boolean,
  shown: Shown,
): Step[] {
  const { conversation, exchanges, tool_calls } = capture;
  const sent = exchanges.at(-1)?.request.messages ?? [];
  const repeated = whole || !shown.history ? 0 : (lastAssistantTurn(sent)?.end ?? 0);
  const fresh = conversation.filter(({ role }, index) => index >= repeated || role === 'system');
  const steps = conversationSteps(whole ? fresh : fresh.map((message) => withoutShown(message, shown)), tool_calls);

  shown.history = true;
  for (const step of steps)
    if (step.role === 'system' && step.type === 'text') shown.instructions.add(digest(step.text));
  for (const { id, result } of tool_calls)
    if (result !== null) shown.results.add(digest(result)).add(id ?? digest(result));
  return steps;
}

const LONGEST_TEXT = 20_000;

/** Keeps a page of turns light. The capture's own page has all of it. */
export function shortenSteps(steps: Step[]): Pick<Turn, 'steps' | 'shortened'> {
  let shortened = false;
  function shorten(text: string): string {
    if (text.length <= LONGEST_TEXT) return text;
    shortened = true;
    // A slice would keep the whole text in memory; this is a copy.
    return `${Buffer.from(text.slice(0, LONGEST_TEXT))}…`;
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
