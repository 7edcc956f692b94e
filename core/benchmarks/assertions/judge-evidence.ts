import { sum } from '@/core/arithmetic';
import { formatCount, plural } from '@/core/format/number';
import type { ToolCall } from '@/core/records/capture';
import { describeChanges } from '@/core/records/file-changes';
import { withoutMiddle } from '@/core/tools/cap-text';
import type { AssertionSubject } from './assertion-kind';

/** The characters of a trial that the judge is shown. Dense JSON of this length fits a window of 128,000 tokens. */
export const EVIDENCE_BUDGET = 240_000;
/** With less than this each, tool calls and files would be all labels and notes, so some are left out instead. */
const LEAST_PER_ITEM = 400;

/** Of a result that only the agent's code read. The judge would otherwise cost what the code has saved. */
const INNER_RESULT = 2000;

export interface Evidence {
  trial: object;
  /** What had to be left out, in a sentence; null if the trial is whole. */
  cut: string | null;
}

type Shorten = (text: string) => string;
type Entry = { user: string } | { agent: string } | { call: ToolCall };

/** Everything before the last reply, in the order in which it happened. */
function entriesOf({ turns, tool_calls, said }: AssertionSubject): Entry[] {
  const [first = '', ...later] = turns;
  const entries: Entry[] = (said ? [first] : turns).map((user) => ({ user }));
  let made = 0;
  const callsUpTo = (count: number): void => {
    for (; made < Math.min(count, tool_calls.length); made++) entries.push({ call: tool_calls[made] as ToolCall });
  };
  for (const { text, after_calls, ends_turn } of said ?? []) {
    callsUpTo(after_calls);
    entries.push({ agent: text });
    const user = ends_turn ? later.shift() : undefined;
    if (user !== undefined) entries.push({ user });
  }
  callsUpTo(tool_calls.length);
  return entries;
}

/** The greatest length to which the texts can be cut to fit. Short ones leave their share to the longer. */
function fairShare(lengths: number[], budget: number): number {
  let left = budget;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return Number.POSITIVE_INFINITY;
}

function shortenTo(share: number): Shorten {
  return (text) => withoutMiddle(text, share);
}

function describeCall({ name, arguments: given, result, error, from_code }: ToolCall, shorten: Shorten): object {
  const whole = JSON.stringify(given ?? {});
  const shown = shorten(whole);
  return {
    tool: name,
    arguments: shown === whole ? (given ?? {}) : shown,
    result: shorten(withoutMiddle(result ?? error ?? '', from_code ? INNER_RESULT : Number.POSITIVE_INFINITY)),
    failed: error !== null,
    ...(from_code && { made_by_the_code_above: true }),
  };
}

/** The trial for a judge to read, whole if its texts fit in `budget` characters. */
export function evidenceOf(subject: AssertionSubject, budget: number): Evidence {
  const { file_changes, tool_calls, text } = subject;
  const entries = entriesOf(subject);

  function describe(message: Shorten, work: Shorten, most: number): object {
    const [from, to] = [Math.ceil(most / 2), tool_calls.length - Math.floor(most / 2)];
    let place = -1;
    const conversation = entries.flatMap((entry): object[] => {
      if ('user' in entry) return [{ user: message(entry.user) }];
      if ('agent' in entry) return [{ agent: message(entry.agent) }];
      if (++place < from || place >= to) return [describeCall(entry.call, work)];
      return place === from ? [{ tool_calls_left_out: to - from }] : [];
    });
    const files = file_changes && { changed_files: describeChanges(file_changes, work, most) };
    return { conversation, ...files, response: message(text) };
  }

  function measure(most: number): { messages: number[]; work: number[]; whole: object } {
    const [messages, work]: [number[], number[]] = [[], []];
    const recording =
      (lengths: number[]): Shorten =>
      (text) => {
        lengths.push(text.length);
        return text;
      };
    return { messages, work, whole: describe(recording(messages), recording(work), most) };
  }

  const counts = [tool_calls.length, file_changes?.files.length ?? 0];
  const all = measure(Math.max(...counts));
  const total = sum(all.messages) + sum(all.work);
  if (total <= budget) return { trial: all.whole, cut: null };

  const most = Math.floor(budget / LEAST_PER_ITEM / 2);
  const { messages, work } = measure(most);
  const shownOf = (lengths: number[], share: number): number => sum(lengths.map((length) => Math.min(length, share)));
  // What was asked and answered has first claim on half of the budget, however many tool calls there are.
  const messageShare = fairShare(messages, Math.max(budget / 2, budget - sum(work)));
  const workShare = fairShare(work, budget - shownOf(messages, messageShare));
  const shown = shownOf(messages, messageShare) + shownOf(work, workShare);
  const shortened = [...messages.filter((n) => n > messageShare), ...work.filter((n) => n > workShare)].length;
  const dropped = sum(counts.map((count) => Math.max(0, count - most)));
  const losses = [
    shortened > 0 && `the middle of ${plural(shortened, 'long text')}`,
    dropped > 0 && plural(dropped, 'tool call or file', 'tool calls or files'),
  ];
  const seen = `${formatCount(shown)} of the trial's ${formatCount(total)} characters`;
  return {
    trial: describe(shortenTo(messageShare), shortenTo(workShare), most),
    cut: `The evidence was cut to ${seen}, leaving out ${losses.filter(Boolean).join(' and ')}.`,
  };
}
