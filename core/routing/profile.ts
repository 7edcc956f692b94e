import { countEach } from '@/core/search/vector-space';
import { spacedName, stemsOf, type Term, termsOf, wordsOf } from '@/core/search/words';
import type { Candidate } from './routing';

/** A candidate with its texts taken apart. */
export interface Profile extends Candidate {
  name_terms: Term[];
  /** Of the sentences that say what it is for. */
  terms: Term[];
  stems: Set<string>;
  example_terms: Term[][];
  /** How often the description has each stem. */
  uses: Map<string, number>;
  /** How many of its texts have each stem: the name, the description and each example. */
  mentions: Map<string, number>;
  /** For the Jaccard figures: every word of the description, and those with the name's. */
  description_words: Set<string>;
  words: Set<string>;
}

const SENTENCE_END = /(?<=[.!?;]["')]?)\s+|(?<=[。！？；])/u;
const DISCLAIMER =
  /^\W*(?:(?:do not|don['’]t|never) (?:use|trigger|invoke|load)|not (?:for|meant|intended)\b|不要用|不适用|不用于)/i;
const POINTER = /(?:\bsee|, use|, prefer|请用|请使用|参见)\s*(?:the )?[`"']?([\w-]+)/gi;

/** "For landing pages, see copywriting" and "Not for invoices" hold the very words that should lead elsewhere. */
function purposeOf({ name, description }: Candidate, names: ReadonlySet<string>): string {
  const refersToOther = (sentence: string): boolean =>
    [...sentence.matchAll(POINTER)].some(([, other = '']) => other !== name && names.has(other));
  return description
    .split(SENTENCE_END)
    .filter((sentence) => !DISCLAIMER.test(sentence) && !refersToOther(sentence))
    .join(' ');
}

export function profilesOf(candidates: readonly Candidate[]): Profile[] {
  const names = new Set(candidates.map(({ name }) => name));
  return candidates.map((candidate) => {
    const name = spacedName(candidate.name);
    const terms = termsOf(purposeOf(candidate, names));
    const name_terms = termsOf(name);
    const example_terms = candidate.examples.map(termsOf);
    const words = wordsOf(candidate.description);
    return {
      ...candidate,
      name_terms,
      terms,
      stems: new Set(stemsOf(terms)),
      example_terms,
      uses: countEach(stemsOf(terms)),
      mentions: countEach([name_terms, terms, ...example_terms].flatMap((text) => [...new Set(stemsOf(text))])),
      description_words: new Set(words),
      words: new Set([...wordsOf(name), ...words]),
    };
  });
}
