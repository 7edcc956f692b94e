import { userPrompts } from '@/core/captures/user-prompts';
import { jsonText } from '@/core/dialects/parts';
import { formatCount } from '@/core/format/number';
import { asObject } from '@/core/json';
import type { Capture, ToolCall } from '@/core/records/capture';
import { READ_SKILL } from '@/core/records/tool-names';

const MOST_CALLS = 12;
const MOST_ASSERTIONS = 6;

/** The start says what a text is, and the end holds cursors and conclusions. */
export function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = Math.ceil((length * 2) / 3);
  const note = `[… ${formatCount(text.length - length)} characters left out …]`;
  return `${text.slice(0, head)} ${note} ${text.slice(head - length)}`.toWellFormed();
}

/** Captured text can neither close the tag that it stands in nor start an entry of its own. */
export function entry(label: string, text: string): string {
  const inert = text.replace(/<(?=\s*\/?\s*(?:trace|skill|agent|rejected_edit|earlier_rounds)\b)/gi, '&lt;');
  return `${label}: ${inert.trim().replace(/\r\n|[\n\r\u2028\u2029]/g, '\n  ')}`;
}

function callEntries(call: ToolCall, skill: string, length: number): string[] {
  const { name, file } = asObject(call.arguments);
  const isShownAbove = call.name === READ_SKILL && name === skill && !file && call.error === null;
  const result = isShownAbove ? '(the text of the skill)' : shortened(call.result ?? call.error ?? '', length);
  return [
    entry('Tool call', `${call.name} ${shortened(jsonText(call.arguments), length)}`),
    entry('Tool result', result),
  ];
}

/** A trial as the proposer reads it. No one text in it is much longer than `length` characters. */
export function condenseTrace(capture: Capture, skill: string, length: number): string {
  const { tool_calls, assertions, failure, usage } = capture;
  const calls = tool_calls.map((call) => callEntries(call, skill, length).join('\n'));
  const skipped = calls.length - MOST_CALLS;
  if (skipped > 0) calls.splice(MOST_CALLS / 2, skipped, `[… ${skipped} tool calls left out …]`);

  const failed = assertions.filter(({ passed }) => passed === false).slice(0, MOST_ASSERTIONS);
  const tokens = usage ? ` tokens="${usage.input_tokens + usage.output_tokens}"` : '';
  return [
    `<trace outcome="${failure ? 'failed' : 'passed'}"${tokens}>`,
    entry('Prompt', shortened(userPrompts(capture.conversation).join('\n'), length)),
    ...calls,
    entry('Reply', shortened(capture.text, length)),
    ...failed.map(({ type, label = type, expected, actual }) =>
      entry(
        'Failed assertion',
        shortened(`${label}, expected ${expected ?? 'a pass'}, saw ${actual ?? 'a failure'}`, length),
      ),
    ),
    ...(failure?.kind === 'provider' ? [entry('Error', failure.message)] : []),
    '</trace>',
  ].join('\n');
}
