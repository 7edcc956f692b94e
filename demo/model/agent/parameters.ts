import { escapeRegExp } from '@/core/text';
import { codeIn, passagesOf, sentencesOf, wholeName, withoutCode } from '@/demo/model/text';

const MONTH_NAMES = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

/** A placeholder's value in a prompt: one that the skill lists for it, or one shaped like the skill's example. */
export function valueFor(placeholder: string, skill: string, prompt: string): string | undefined {
  const text = withNumericMonths(prompt);
  const examples = examplesFor(placeholder, skill);
  if (examples.length === 0) return guessValue(placeholder, text);
  return examples.find((example) => wholeName(example, 'i').test(text)) ?? shapedLike(examples, text);
}

function examplesFor(placeholder: string, skill: string): string[] {
  const explains = (sentence: string): boolean => {
    const code = codeIn(sentence);
    if (code.some((span) => span.includes('/'))) return false;
    if (code.includes(`{${placeholder}}`) || code.includes(placeholder)) return true;
    const named = wholeName(placeholder.replaceAll('_', ' '), 'i').test(withoutCode(sentence));
    return named && /such as|looks? like|one of|for example/i.test(sentence);
  };
  const spans = passagesOf(skill).flatMap(sentencesOf).filter(explains).flatMap(codeIn);
  return spans.filter((span) => span !== placeholder && /^[\w -]+$/.test(span));
}

function shapedLike(examples: string[], text: string): string | undefined {
  for (const example of examples.filter((candidate) => /\d/.test(candidate))) {
    const shape = escapeRegExp(example).replace(/\d+/g, '\\d+');
    const found = new RegExp(`(?<![\\w-])${shape}(?![\\w-])`, 'i').exec(text)?.[0];
    if (found) return /[a-z]/.test(example) ? found : found.toUpperCase();
  }
  return undefined;
}

/** With no help from the skill: something quoted, something that looks like an id, or the word after the name. */
function guessValue(placeholder: string, text: string): string | undefined {
  return (
    /["“]([^"”]+)["”]/.exec(text)?.[1] ??
    text.match(/[\w-]+/g)?.find((word) => /\d/.test(word)) ??
    new RegExp(`\\b${placeholder} ([\\w-]+)`, 'i').exec(text)?.[1]
  );
}

function withNumericMonths(text: string): string {
  return text.replace(/\b([a-z]{3})[a-z]{0,6} (\d{4})\b/gi, (written, name: string, year: string) => {
    const month = MONTH_NAMES.indexOf(name.toLowerCase()) + 1;
    return month === 0 ? written : `${written} ${year}-${String(month).padStart(2, '0')}`;
  });
}
