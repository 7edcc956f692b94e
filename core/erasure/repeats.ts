import { digest } from '@/core/digest';
import type { Capture, Message, Part } from '@/core/records/capture';

/** Shorter texts and ids, such as "Done." or "call_0", turn up in other people's conversations too. */
const DISTINCTIVE = { text: 200, id: 12 };

/** Up to so many questions with one stock reply are also matched in part, which takes a comparison with each. */
const MATCHED_IN_PART = 100;

/** Stands for the reply of a call that got none. */
const NO_REPLY = '';

type Mark = { key: string; distinctive: boolean };

/** Clients reword what they send back, but keep a reply's text and the ids of its tool calls. */
function marksOf(part: Part): Mark[] {
  if ('id' in part && part.id) return [{ key: part.id, distinctive: part.id.length >= DISTINCTIVE.id }];
  if (part.type !== 'text' && part.type !== 'tool_call') return [];
  const text = part.type === 'text' ? part.text.trim() : JSON.stringify([part.name, part.arguments]);
  return text ? [{ key: digest(text), distinctive: text.length >= DISTINCTIVE.text }] : [];
}

interface Turn {
  /** The texts that a user or a tool sent since the reply before. */
  asked: string[];
  marks: Mark[];
}

/** The last one has no marks yet, if the request ends with a question. */
function turnsOf(messages: Message[]): Turn[] {
  let turn: Turn = { asked: [], marks: [] };
  const turns = [turn];
  for (const { role, parts } of messages) {
    if (role === 'assistant') turn.marks.push(...parts.flatMap(marksOf));
    else if (role !== 'system') {
      // A request that goes on from a stored response has the results of its tool calls, and not the calls.
      if (turns.length === 1 && turn.marks.length === 0)
        turn.marks.push(...parts.filter(({ type }) => type === 'tool_result').flatMap(marksOf));
      if (turn.marks.length > 0) {
        turn = { asked: [], marks: [] };
        turns.push(turn);
      }
      turn.asked.push(...parts.flatMap((part) => ('text' in part && part.text.trim()) || []));
    }
  }
  return turns;
}

/** What some captures said: by the key of each mark of their replies, the questions that it answered. */
export type Replies = Map<string, Set<string>>;

export function addReplies(replies: Replies, { exchanges }: Capture): void {
  for (const { request, reply } of exchanges) {
    const asked = turnsOf(request.messages).at(-1)?.asked ?? [];
    const keys = reply.parts.flatMap(marksOf).map(({ key }) => key);
    for (const key of keys.length > 0 ? keys : [NO_REPLY]) {
      const questions = replies.get(key) ?? new Set();
      for (const text of key === NO_REPLY ? [asked.join()] : asked) questions.add(text);
      replies.set(key, questions);
    }
  }
}

/** In part too, since a client may add context to the newest question alone. A history that was cut has none. */
function isSameQuestion(asked: string[], questions: Set<string>): boolean {
  if (asked.length === 0 || asked.some((text) => questions.has(text))) return true;
  if (questions.size > MATCHED_IN_PART) return false;
  return [...questions].some((whole) => asked.some((text) => whole.includes(text) || text.includes(whole)));
}

/** Whether a capture's request has one of those replies, or asks again what got no reply. */
export function repeatsReplies({ exchanges }: Capture, replies: Replies): boolean {
  return exchanges
    .flatMap(({ request }) => turnsOf(request.messages))
    .some(
      ({ asked, marks }) =>
        (asked.length > 0 && replies.get(NO_REPLY)?.has(asked.join())) ||
        marks.some(({ key, distinctive }) => {
          const questions = replies.get(key);
          return questions && (distinctive || isSameQuestion(asked, questions));
        }),
    );
}
