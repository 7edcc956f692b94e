import type { Candidate } from './routing';
import { spacedName, type Term, termsOf, wordsOf } from './words';

/** A candidate with its texts taken apart. */
export interface Profile extends Candidate {
  name_terms: Term[];
  /** Of the sentences that say what it is for. */
  terms: Term[];
  stems: Set<string>;
  /** For the Jaccard figures: every word of the description, and those with the name's. */
  description_words: Set<string>;
  words: Set<string>;
}

const SENTENCE_END = /(?<=[.!?;]["')]?)\s+|(?<=[。！？；])/u;
const DISCLAIMER =
  /^\W*(?:(?:do not|don['’]t|never) (?:use|trigger|invoke|load)|not (?:for|meant|intended)\b|不要用|不适用|不用于)/i;
const POINTER = /(?:\bsee|, use|, prefer|请用|请使用|参见)\s*(?:the )?[`"']?([\w-]+)/gi;

/** "For landing pages, see copywriting" and "Not for invoices" hold the very words that should lead elsewhere. */
function claimsOf({ name, description }: Candidate, names: ReadonlySet<string>): string {
  const handsOver = (sentence: string): boolean =>
    [...sentence.matchAll(POINTER)].some(([, other = '']) => other !== name && names.has(other));
  return description
    .split(SENTENCE_END)
    .filter((sentence) => !DISCLAIMER.test(sentence) && !handsOver(sentence))
    .join(' ');
}

export function profilesOf(candidates: readonly Candidate[]): Profile[] {
  const names = new Set(candidates.map(({ name }) => name));
  return candidates.map((candidate) => {
    const name = spacedName(candidate.name);
    const terms = termsOf(claimsOf(candidate, names));
    const words = wordsOf(candidate.description);
    return {
      ...candidate,
      name_terms: termsOf(name),
      terms,
      stems: new Set(terms.map(({ stem }) => stem)),
      description_words: new Set(words),
      words: new Set([...wordsOf(name), ...words]),
    };
  });
}
