import type { Entry } from '@/core/benchmarks/conversation';
import { toolCallsOf } from '@/core/captures/tool-calls';
import { typedCommand, userPrompts } from '@/core/captures/user-prompts';
import { withScriptCalls } from '@/core/clients/codex-script';
import { CLIENT_PROFILES } from '@/core/clients/profiles';
import { visibleText } from '@/core/dialects/parts';
import type { AssertionResult, Capture, Failure, Message, ToolDefinition } from '@/core/records/capture';
import { READ_SKILL } from '@/core/records/tool-names';
import { maskSecrets } from '@/core/secrets/mask';
import { redactJson } from '@/core/secrets/redact-values';
import { withoutMiddle } from '@/core/tools/cap-text';
import { type RecordedCall, recordedCalls } from './recorded-calls';

/** A person's message and what an agent did about it, as far as a test of one of its captures needs them. */
export interface Turn {
  /** The person's message. Only a benchmark's trial has several. */
  asked: string[];
  history: Entry[];
  /** What the agent had done where the test takes over. Empty if the test covers the turn from its start. */
  progress: Entry[];
  /** The last few of those calls, which an agent may well make again. */
  earlier_calls: RecordedCall[];
  /** The calls from there on, after the skills that were loaded by then. */
  tool_calls: RecordedCall[];
  reply: string;
  system_prompt: string;
  tools: ToolDefinition[];
  assertions: AssertionResult[];
  /** How the capture itself failed, if it did. */
  failure: Failure | null;
}

export interface TurnSource {
  own: Capture;
  /** The model calls of the turn that `own`'s agent made, in order. */
  members: Capture[];
  asked: string[];
  history: Entry[];
  /** What a sub-agent was told to do, if `own` is a sub-agent's. */
  brief?: string;
  /** `own` is a trial or a whole conversation, and has every call itself. */
  is_whole?: boolean;
}

/**
 * Mocks answer only recorded calls, and no model repeats a long run of them. So with more tool calls than `before`
 * ahead of the capture, the test takes over at the capture.
 */
const CALLS = { before: 6, after: 12 };
/** In characters. The newest entry is what the next step answers, so it keeps the most. */
const LONGEST = { entry: 1500, newest: 5000, arguments: 600, all: 12_000 };

export function callEntries({ name, arguments: given, result, error, said }: RecordedCall): Entry[] {
  const text = typeof given === 'string' ? given : JSON.stringify(given ?? {});
  return [...(said ? [{ assistant: said }] : []), { tool: name, arguments: text, result: result ?? error ?? '' }];
}

/** The newest entries that fit, each of them shortened. Secrets are masked first, since a cut could hide one's form. */
export function bounded(entries: Entry[]): Entry[] {
  const kept: Entry[] = [];
  let left = LONGEST.all;
  for (const entry of entries.toReversed()) {
    const short = Object.entries(entry).map(([key, text]) => {
      const length = kept.length === 0 ? LONGEST.newest : key === 'arguments' ? LONGEST.arguments : LONGEST.entry;
      return [key, withoutMiddle(maskSecrets(text), length)];
    });
    left -= short.join().length;
    if (left < 0) break;
    kept.unshift(Object.fromEntries(short));
  }
  return kept;
}

function personsWords(message: Message): string | undefined {
  const texts = message.role === 'user' ? message.parts.filter((part) => part.type === 'text') : [];
  return texts.map(({ text }) => typedCommand(text)).find(Boolean) ?? userPrompts([message])[0];
}

/** Where the person's messages are in a conversation. */
function promptPlaces(conversation: readonly Message[]): number[] {
  return conversation.flatMap((message, at) => (personsWords(message) ? at : []));
}

/** The person's newest message in a conversation, and before it each earlier one with the reply that ended its turn. */
export function readConversation(conversation: readonly Message[]): Pick<TurnSource, 'asked' | 'history'> {
  const places = promptPlaces(conversation);
  const words = places.map((at) => personsWords(conversation[at] as Message) ?? '');
  const history = places.slice(0, -1).flatMap((at, index): Entry[] => {
    const replies = conversation.slice(at, places[index + 1]).filter(({ role }) => role === 'assistant');
    const assistant = replies.map(({ parts }) => visibleText(parts)).findLast(Boolean);
    return [{ user: words[index] }, ...(assistant ? [{ assistant }] : [])];
  });
  return { asked: words.slice(-1), history };
}

const callsIn = (messages: Message[]): RecordedCall[] => withScriptCalls(toolCallsOf(messages));

/** A capture that holds a whole conversation, cut down to the turn of its first failed call, or else to its last turn. */
export function failingTurnOf(whole: Capture): Capture {
  const { conversation, tool_calls, assertions } = whole;
  // Assertions are about all of it, and calls that the record lists apart belong to no message.
  if (assertions.length > 0 || callsIn(conversation).length !== tool_calls.length) return whole;
  const failed = tool_calls.findIndex(({ error }) => error !== null);
  const places = promptPlaces(conversation);
  const callsBefore = (at: number | undefined): number => callsIn(conversation.slice(0, at)).length;
  const next = failed < 0 ? undefined : places.slice(1).find((at) => callsBefore(at) > failed);
  const start = places.findLast((at) => next === undefined || at < next) ?? 0;
  const kept = conversation.slice(0, next);
  const text = visibleText(kept.findLast(({ role }) => role === 'assistant')?.parts ?? []);
  return { ...whole, conversation: kept, text, tool_calls: tool_calls.slice(callsBefore(start), callsBefore(next)) };
}

/** An app's own instructions, less its list of skills, since a run has its own. A coding client's are for its own tools. */
export function systemPromptOf({ conversation, exchanges }: Capture, calls: RecordedCall[]): string {
  const offered = exchanges[0]?.request.tools ?? [];
  const isClient =
    calls.some(({ client_name }) => client_name) ||
    CLIENT_PROFILES.some(({ tools }) => offered.filter(({ name }) => Object.hasOwn(tools, name)).length > 1);
  const system = isClient ? [] : conversation.filter(({ role }) => role === 'system');
  return system
    .map(({ parts }) => visibleText(parts))
    .join('\n\n')
    .replace(
      /^(?:When a skill fits .*\n)?<available_skills>[\s\S]*/m,
      (rest) => rest.split('</available_skills>')[1] ?? '',
    )
    .trim();
}

export function callsOfTurn({ own, members, is_whole }: TurnSource): RecordedCall[] {
  const thisTurn = ({ conversation }: Capture): Message[] => conversation.slice(promptPlaces(conversation).at(-1));
  const [first = own, last = own] = [members[0], members.at(-1)];
  const made = members.flatMap((capture) =>
    capture.tool_calls.map((call, at) => ({
      ...call,
      chosen: capture === own,
      said: at === 0 && members.length > 1 ? capture.text : undefined,
    })),
  );
  // A request repeats the turn so far, of which not every model call need have been captured.
  const missed = first.from_log || is_whole ? [] : callsIn(thisTurn(first));
  return recordedCalls([...missed, ...made], (own.from_log ? members : [last]).flatMap(thisTurn));
}

export function turnOf(source: TurnSource): Turn {
  const { own, members, asked, history, brief } = source;
  const calls = callsOfTurn(source);
  const assertions = members.flatMap((capture) => capture.assertions);
  const isLoad = ({ name, error }: RecordedCall): boolean => name === READ_SKILL && error === null;
  const failed = calls.findIndex(({ chosen, error }) => chosen && error !== null);
  const at = failed < 0 ? calls.findIndex(({ chosen }) => chosen) : failed;
  const place = at < 0 ? Math.max(0, calls.length - CALLS.before) : at;
  // A capture's own assertions are about all that it did.
  const start = assertions.length === 0 && place > CALLS.before ? place : 0;
  const end = assertions.length === 0 ? place + 1 + CALLS.after : undefined;
  const done = calls.slice(0, start).filter((call) => !isLoad(call));
  const rest = {
    asked,
    earlier_calls: done.slice(-CALLS.before).filter(({ error }) => error === null),
    tool_calls: [...calls.slice(0, start).filter(isLoad), ...calls.slice(start, end)],
    reply: members.at(-1)?.text ?? '',
    system_prompt: systemPromptOf(members[0] ?? own, calls),
    tools: members[0]?.exchanges[0]?.request.tools ?? [],
    assertions,
    failure: own.failure,
  };
  const progress = [...bounded(brief ? [{ assistant: brief }] : []), ...bounded(done.flatMap(callEntries))];
  return { ...redactJson(rest, maskSecrets), history: bounded(history), progress };
}
