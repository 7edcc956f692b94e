import { asObject, asText } from '@/core/json';
import type { Capture, ToolCall } from '@/core/records/capture';
import { startAndEnd, withoutColours } from '@/core/text';
import { newestPrompt } from './user-prompts';

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const ASCII_WORD = /[a-z\d]+/g;
const NOT_ASCII = /[\u0080-\uffff]/;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]+/gu;
const LONGEST_WORD = 32;
const ERRORS_LENGTH = 40_000;

/** Scripts without spaces are indexed as overlapping pairs of characters. */
function inPairs(run: string): string {
  const characters = [...run];
  return ` ${characters.map((character, index) => character + (characters[index + 1] ?? '')).join(' ')} `;
}

/** Nearly every capture has these, so they would fill the index and find nothing. */
const COMMON = new Set(
  'a an and are as at be by can do for from has have i if in is it of on or s that the this to was we what when which will with you your'.split(
    ' ',
  ),
);

function wordsOf(text: string): string[] {
  const lower = text.toLowerCase();
  return (
    (NOT_ASCII.test(lower) ? lower.normalize().replace(UNSPACED, inPairs).match(WORD) : lower.match(ASCII_WORD)) ?? []
  );
}

/** The distinct words that a text is found by, in order. */
export function searchWords(text: string): string[] {
  const words = new Set<string>();
  for (const word of wordsOf(text)) {
    if (!COMMON.has(word)) words.add(word.length > LONGEST_WORD ? [...word].slice(0, LONGEST_WORD).join('') : word);
  }
  return [...words];
}

/** The words to look for. A query of common words alone may still be the start of another word. */
export function queryWords(query: string): string[] {
  const words = searchWords(query);
  return words.length > 0 ? words : wordsOf(query).slice(-1);
}

/** What a list shows of a capture. A call in an agent's log may have no prompt or text, only tools. */
export function gistOf(capture: Capture): string {
  const told = ({ name, arguments: given }: ToolCall): string => {
    const texts = typeof given === 'string' ? [given] : Object.values(asObject(given)).flat();
    return `${name} ${texts
      .flatMap((text) => asText(text)?.slice(0, 120) ?? [])
      .slice(0, 4)
      .join(' ')}`.trim();
  };
  return newestPrompt(capture.conversation) || capture.text || capture.tool_calls.slice(0, 4).map(told).join(', ');
}

/** The errors and outputs of the calls that failed. Several long ones share the limit, each keeping both its ends. */
export function errorsOf(calls: readonly ToolCall[]): string {
  const texts = new Set(calls.flatMap(({ error, result }) => (error === null ? [] : [error, result ?? ''])));
  const long = [...texts].filter(({ length }) => length > ERRORS_LENGTH / 100).length;
  const share = Math.max(ERRORS_LENGTH / 100, ERRORS_LENGTH / Math.max(1, long));
  return withoutColours([...texts].map((text) => startAndEnd(text, share)).join(' ')).slice(0, 2 * ERRORS_LENGTH);
}

/** The bounded extract by which a capture is found: newest prompt, reply, errors and tool names. */
export function searchExtract(capture: Capture): string {
  return [
    startAndEnd(newestPrompt(capture.conversation) || (capture.text ? '' : gistOf(capture)), 500),
    startAndEnd(capture.text, 400),
    capture.failure?.message.slice(0, 300),
    [...new Set(capture.tool_calls.map(({ name }) => name))].join(' ').slice(0, 1000),
    errorsOf(capture.tool_calls),
  ].join(' ');
}
