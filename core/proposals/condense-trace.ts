import { userPrompts } from '@/core/captures/user-prompts';
import { jsonText, visibleText } from '@/core/dialects/parts';
import { formatCount } from '@/core/format/number';
import { asObject, asText } from '@/core/json';
import type { Capture, ToolCall } from '@/core/records/capture';
import { codeOf, nestCalls } from '@/core/records/inner-calls';
import { READ_SKILL } from '@/core/records/tool-names';
import { skillPath } from './editable-files';

const MOST_CALLS = 12;
const MOST_INNER_CALLS = 4;
const MOST_FAILED_CALLS = 4;
const MOST_ASSERTIONS = 6;

function headOf(length: number): number {
  return Math.ceil((length * 2) / 3);
}

/** The start says what a text is, and the end holds cursors and conclusions. `offset` is where the text can be read. */
export function shortened(text: string, length: number, offset?: number): string {
  if (text.length <= length) return text;
  const head = headOf(length);
  const place = offset === undefined ? '' : `, from offset ${offset + head}`;
  const note = `[… ${formatCount(text.length - length)} characters left out${place} …]`;
  return `${text.slice(0, head)} ${note} ${text.slice(head - length)}`.toWellFormed();
}

/** Captured text can neither close the tag that it stands in nor start an entry of its own. */
export function entry(label: string, text: string): string {
  const inert = text.replace(
    /<(?=\s*\/?\s*(?:trace|skill|file|other_files|changes|agent|rejected_edit|earlier_rounds)\b)/gi,
    '&lt;',
  );
  return `${label}: ${inert.trim().replace(/\r\n|[\n\r\u2028\u2029]/g, '\n  ')}`;
}

/** What the proposer may learn from: a trial of a training prompt, or a capture of real use. */
export interface Trace {
  capture: Capture;
  /** Set for a capture of real use. `failure` is null where it went well, and `note` is such as the person's correction. */
  recorded?: { failure: string | null; note?: string };
  /** It is left out of the request, and can be opened. */
  on_request?: boolean;
}

/** From one offset up to another. */
export type Span = [from: number, to: number];

interface Entry {
  text: string;
  /** Where it begins in the whole trace. */
  offset: number;
}

/** A trace as text. Its entries are kept apart, so that each can be cut by itself. */
export interface WrittenTrace {
  failed: boolean;
  attributes: string;
  opening: Entry[];
  calls: { call: ToolCall; asked: Entry; answered: Entry }[];
  assertions: Entry[];
  closing: Entry[];
  /** With nothing left out, and with what the agent was given and said on the way. */
  whole: string;
}

function resultOf({ result, error }: ToolCall): string {
  if (result === null || error === null) return result ?? error ?? '';
  const plain = (text: string): string => text.replace(/\s+|…/g, '');
  return plain(result).includes(plain(error)) ? result : `(it failed: ${error})\n${result}`;
}

export function writeTrace({ capture, recorded }: Trace): WrittenTrace {
  const { tool_calls, assertions, failure, usage, conversation, exchanges } = capture;
  const texts: string[] = [];
  let length = 0;
  function add(label: string, content: string): Entry {
    const added = { text: entry(label, content), offset: length };
    texts.push(added.text);
    length += added.text.length + 1;
    return added;
  }
  const addIf = (label: string, content?: string | null): Entry[] => (content ? [add(label, content)] : []);

  const failed = recorded ? recorded.failure !== null : failure !== null;
  const tokens = usage ? ` tokens="${usage.input_tokens + usage.output_tokens}"` : '';
  const written = {
    failed,
    attributes: `outcome="${failed ? 'failed' : 'passed'}"${recorded ? ' source="recorded"' : tokens}`,
    opening: [add('Prompt', userPrompts(conversation).join('\n'))],
    calls: tool_calls.map((call) => ({
      call,
      asked: add(
        call.from_code ? 'Call by that code' : 'Tool call',
        `${call.name} ${codeOf(call) ?? jsonText(call.arguments)}`,
      ),
      answered: add(call.from_code ? 'Result, which only the code saw' : 'Tool result', resultOf(call)),
    })),
    closing: [
      add('Reply', capture.text),
      ...addIf('Error', recorded?.failure ?? (failure?.kind === 'provider' ? failure.message : null)),
      ...addIf('Note', recorded?.note),
    ],
    assertions: assertions
      .filter(({ passed }) => passed === false)
      .map(({ type, label = type, expected, actual }) =>
        add('Failed assertion', `${label}, expected ${expected ?? 'a pass'}, saw ${actual ?? 'a failure'}`),
      ),
  };
  for (const { role, parts } of conversation.slice(0, -1)) {
    if (role === 'system') addIf('System prompt', visibleText(parts));
    if (role === 'assistant') addIf('Said on the way', visibleText(parts));
  }
  for (const { definition } of exchanges.at(-1)?.request.tools ?? []) add('Tool definition', jsonText(definition));
  return { ...written, whole: texts.join('\n') };
}

/** The skill's files that the request holds already. */
export interface Shown {
  skill: string;
  files: ReadonlySet<string>;
}

function isShownFile({ name: tool, arguments: given, error }: ToolCall, { skill, files }: Shown): boolean {
  const { name, file } = asObject(given);
  return tool === READ_SKILL && name === skill && error === null && files.has(skillPath(asText(file)));
}

/** A trace in which no one text is much longer than `length` characters, whether anything had to go, and what of the whole it shows. */
export function condenseTrace(
  trace: WrittenTrace,
  id: number,
  shown: Shown,
  length: number,
): { text: string; is_cut: boolean; spans: Span[] } {
  const { calls, assertions } = trace;
  let is_cut = assertions.length > MOST_ASSERTIONS;
  const spans: Span[] = [];
  function cut({ text, offset }: Entry): string {
    const end = offset + text.length;
    if (text.length <= length) spans.push([offset, end]);
    else spans.push([offset, offset + headOf(length)], [end - length + headOf(length), end]);
    is_cut ||= text.length > length;
    return shortened(text, length, offset);
  }
  function referBack({ text, offset }: Entry): string {
    spans.push([offset, offset + text.length]);
    return 'Tool result: (the text shown above)';
  }

  const failed = new Set(calls.filter(({ call }) => call.error !== null).slice(-MOST_FAILED_CALLS));
  const atEnds = (at: number, count: number, most: number): boolean => at < most / 2 || at >= count - most / 2;
  // The calls that code made are chosen apart, or a loop in it would crowd out the model's own steps.
  const isKept = nestCalls(calls.map(({ call }) => call)).flatMap(({ inner = [] }, at, { length: count }) => {
    const keepsCode = atEnds(at, count, MOST_CALLS) || [...failed].some(({ call }) => inner.includes(call));
    const kept = inner.map((_, place) => keepsCode && atEnds(place, inner.length, MOST_INNER_CALLS));
    return [keepsCode, ...kept];
  });
  for (const [at, each] of calls.entries()) isKept[at] ||= failed.has(each);
  const steps = calls.flatMap(({ call, asked, answered }, at) => {
    if (isKept[at]) return [cut(asked), isShownFile(call, shown) ? referBack(answered) : cut(answered)];
    if (!isKept[at - 1]) return [];
    is_cut = true;
    return `[… ${isKept.indexOf(true, at) - at} tool calls left out, from offset ${asked.offset} …]`;
  });
  const ending = [...trace.closing, ...assertions.slice(0, MOST_ASSERTIONS)].map(cut);
  const lines = [`<trace id="${id}" ${trace.attributes}>`, ...trace.opening.map(cut), ...steps, ...ending, '</trace>'];
  return { text: lines.join('\n'), is_cut, spans };
}
