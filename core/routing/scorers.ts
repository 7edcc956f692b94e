import { accumulate, createVectorSpace, invert } from '@/core/search/vector-space';
import { fragmentsOf, stemsOf, type Term, termsOf, wordsOf } from '@/core/search/words';
import type { Profile } from './profile';

/** A text's score with each candidate, from 0 to 1. */
export type Scorer = (text: string) => Float64Array;

/** Three ways to look at a text, and the share of each in a score: its words, their pieces, and its two-word phrases. */
const VIEWS: [share: number, features: (terms: Term[]) => string[]][] = [
  [0.4, stemsOf],
  [0.4, (terms) => terms.flatMap(({ word }) => fragmentsOf(word))],
  [0.2, (terms) => terms.slice(1).map(({ stem }, index) => `${terms[index]?.stem} ${stem}`)],
];

/** A cosine favours short texts, and this gives a little back to long ones (pivoted length normalisation). */
const LENGTH_SLOPE = 0.15;

export function defaultScorer(profiles: readonly Profile[]): Scorer {
  // The name counts twice: it is the author's own summary.
  const texts = profiles.map(({ name_terms, terms, example_terms }) => [
    [...name_terms, ...name_terms, ...terms],
    ...example_terms,
  ]);
  const spaces = VIEWS.map(([share, features]) => ({
    share,
    features,
    score: createVectorSpace(texts.map((own) => own.map(features))),
  }));
  const sizes = texts.map(([own = []]) => Math.max(1, new Set(stemsOf(own)).size));
  const longest = sizes.reduce((most, size) => Math.max(most, size), 1);
  const lifts = sizes.map((size) => (size / longest) ** LENGTH_SLOPE);

  return (text) => {
    const terms = termsOf(text);
    const scores = new Float64Array(profiles.length);
    for (const { share, features, score } of spaces) score(features(terms), share, scores);
    for (let at = 0; at < scores.length; at++) scores[at] = (scores[at] as number) * (lifts[at] as number);
    return scores;
  };
}

export function jaccardScorer(documents: readonly ReadonlySet<string>[]): Scorer {
  const postings = invert(documents.map((words) => [...words].map((word) => [word, 1] as const)));
  const sizes = documents.map(({ size }) => size);
  return (text) => {
    const words = new Set(wordsOf(text));
    const scores = new Float64Array(documents.length);
    for (const word of words) accumulate(postings, word, 1, scores);
    for (let at = 0; at < scores.length; at++) {
      const shared = scores[at] as number;
      if (shared > 0) scores[at] = shared / (words.size + (sizes[at] as number) - shared);
    }
    return scores;
  };
}

/** How alike the description at a position is to each one. Names stay out: two names for one purpose is the fault. */
export function similarityRows(profiles: readonly Profile[]): (position: number) => Float64Array {
  const stems = profiles.map(({ terms }) => stemsOf(terms));
  const score = createVectorSpace(stems.map((own) => [own]));
  return (position) => {
    const row = new Float64Array(profiles.length);
    score(stems[position] ?? [], 1, row);
    return row;
  };
}
