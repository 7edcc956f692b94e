import { escapeRegExp } from '@/core/text';

/** Paragraphs, list items and table rows, each exactly as written. A fenced block stays with the text before it. */
export function passagesOf(markdown: string): string[] {
  return markdown
    .split(/\r?\n(?:[ \t]*\r?\n)+(?!\s*```)|\r?\n(?=[ \t]*(?:[-*+] |\d+[.)] |\||#))/)
    .map((passage) => passage.trim())
    .filter((passage) => passage !== '');
}

export function sentencesOf(passage: string): string[] {
  return passage.replace(/\s+/g, ' ').split(/(?<=[.!?]) /);
}

const CODE = /```\w*\r?\n([\s\S]*?)```|`([^`]+)`/g;

/** Each inline code span, and each line of a fenced block. */
export function codeIn(text: string): string[] {
  return [...text.matchAll(CODE)].flatMap(([, fenced, inline = '']) =>
    (fenced?.trim().split('\n') ?? [inline]).map((code) => code.replace(/\s+/g, ' ').trim()),
  );
}

export function withoutCode(text: string): string {
  return text.replace(CODE, ' ');
}

/** The same text with `change` applied to its code alone. */
export function changeCode(text: string, change: (code: string) => string): string {
  return text.replace(CODE, (code) => change(code));
}

export function newlineOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

const FILLER = new Set(
  `a about an and any are as at be been by call can did do does for from get has have how i if in is it its me my of on
  one or our please report s so tell that the their them there these this to us use was we were what which will with
  you your`.split(/\s+/),
);

/** The words that carry meaning, stemmed roughly so that "returned" meets "returns". */
export function wordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  return new Set(words.filter((word) => !FILLER.has(word)).map(stem));
}

function stem(word: string): string {
  const bare = word.length > 4 ? word.replace(/(ing|ed|(?<!s)s)$/, '') : word;
  return bare.replace(/(?<=...)e$/, '').replace(/(\p{L})\1$/u, '$1');
}

/** How well each text fits the question. A shared word counts for less the more of the texts have it. */
export function relevanceOf(question: string, texts: string[]): number[] {
  const asked = [...wordsOf(question)];
  const vocabularies = texts.map(wordsOf);
  const weightOf = (word: string): number => 1 / vocabularies.filter((words) => words.has(word)).length;
  return vocabularies.map((words) => asked.reduce((fit, word) => fit + (words.has(word) ? weightOf(word) : 0), 0));
}

/** The item with the highest score above zero; the first of them on a tie. */
export function highest<T>(items: T[], scores: number[]): T | undefined {
  const top = Math.max(0, ...scores);
  return top > 0 ? items[scores.indexOf(top)] : undefined;
}

/** From 0 to 1: the share of their letter pairs that two names have in common. */
export function spellingSimilarity(a: string, b: string): number {
  const [first, second] = [letterPairs(a), letterPairs(b)];
  const shared = [...first].filter((pair) => second.has(pair)).length;
  return (2 * shared) / (first.size + second.size || 1);
}

function letterPairs(name: string): Set<string> {
  return new Set([...name.toLowerCase().matchAll(/(?=(\p{L}{2}))/gu)].map(([, pair = '']) => pair));
}

/** Matches a name where it is not part of a longer one. */
export function wholeName(name: string, flags = ''): RegExp {
  return new RegExp(`(?<![\\w-])${escapeRegExp(name)}(?![\\w-])`, flags);
}
