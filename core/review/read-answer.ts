import { asText, isObject, type JsonObject, tryParseJson } from '@/core/json';
import type { Part } from '@/core/records/capture';
import { maskSecrets } from '@/core/secrets/mask';
import { excerpt, storableText } from '@/core/text';
import { ANSWER_TOOL, type ShownTurn } from './review-request';

export interface Correction {
  correction: string;
  quote: string;
  topic: string | null;
  skill: string | null;
}

const LONGEST = { sentence: 300, quote: 300, topic: 60 };
const DEEPEST = 5;

/** The entries, however the model has wrapped them. Some give a list as a string of JSON. */
function entriesIn(value: unknown, depth: number = 0): JsonObject[] {
  if (depth > DEEPEST) return [];
  if (typeof value === 'string') return entriesIn(tryParseJson(value), depth + 1);
  if (isObject(value) && 'turn' in value) return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap((item) => entriesIn(item, depth + 1)) : [];
}

function wordOf(value: unknown): string {
  return typeof value === 'object' ? '' : String(value).trim().toLowerCase();
}

function flagOf(value: unknown): boolean | undefined {
  const word = wordOf(value);
  return ['true', 'yes', '1'].includes(word) ? true : ['false', 'no', '0'].includes(word) ? false : undefined;
}

function textOf(value: unknown, length: number): string {
  return storableText(excerpt(maskSecrets(asText(value) ?? ''), length));
}

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** The message's own text for a quote, whatever the model has made of its case, spaces and punctuation. */
function findQuote(quote: string, message: string): string | undefined {
  if (quote && message.includes(quote)) return quote;
  // A quote with a gap counts by its longest part, provided that every part is there.
  const parts = quote.split(/…|\.{3}/).map(wordsIn);
  const found = parts
    .filter((words) => words.length > 0)
    .map((words) => new RegExp(words.join('[^\\p{L}\\p{M}\\p{N}]*'), 'iu').exec(message)?.[0] ?? '');
  return found.includes('') ? undefined : found.sort((a, b) => b.length - a.length)[0];
}

/** Undefined for an entry that is not valid. */
function readEntry(entry: JsonObject, { message, work }: ShownTurn): Correction | null | undefined {
  const isCorrection = flagOf(entry.correction ?? entry.corrected);
  if (!isCorrection) return isCorrection === false ? null : undefined;
  const correction = textOf(entry.wrong, LONGEST.sentence);
  const quote = findQuote(textOf(entry.quote, LONGEST.quote), message);
  if (!correction || !quote) return undefined;
  const topic = textOf(entry.topic, LONGEST.topic).toLowerCase().replaceAll('_', ' ').replace(/\.$/, '');
  const named = asText(entry.skill)?.trim().replace(/^[/$]/, '').toLowerCase();
  const skill = work.skills.find((name) => name.toLowerCase() === named) ?? null;
  return { correction, quote, topic: topic || null, skill };
}

/** By turn: its correction, or null if it is none. A turn with no valid entry, or with two that disagree, is left out. */
export function readAnswer(parts: readonly Part[], turns: readonly ShownTurn[]): Map<number, Correction | null> {
  const entries = parts.flatMap((part) =>
    part.type === 'tool_call' && part.name === ANSWER_TOOL.name ? entriesIn(part.arguments) : [],
  );
  const answers = new Map<number, Correction | null>();
  for (const shown of turns) {
    const own = entries.filter(({ turn }) => Number(wordOf(turn).replace(/^\D+/, '')) === shown.turn);
    const read = own.map((entry) => readEntry(entry, shown));
    const [first] = read;
    if (first !== undefined && read.every((other) => (other === null) === (first === null)))
      answers.set(shown.turn, first);
  }
  return answers;
}
