import { countEach } from '@/core/search/vector-space';
import { stemsOf, type Term, termsOf } from '@/core/search/words';
import { DESCRIPTION_LENGTH } from '@/core/skills/parse-skill';
import type { Profile } from './profile';
import type { Explanation, RoutedPrompt } from './routing';

const MOST_WORDS = 6;
const WORDS_IN_FIX = 4;
const PROSE_LENGTH = 4000;
/** Every word of a prompt this short is likely to be about its subject. */
const SHORT_PROMPT = 6;
/** Code, addresses and variables say how a skill works, and not what it is for. */
const NOT_PROSE = /```[\s\S]*?(?:```|$)|`[^`]*`|\S*[/$]\S*/g;

const proseOf = (text: string): Term[] => termsOf(text.slice(0, PROSE_LENGTH).replace(NOT_PROSE, ' '));

const wordsIn = (terms: Term[]): string[] => terms.map(({ word }) => word);

/** The owner's description, with what it lacks of its own words and a pointer to the other for that one's. */
function fixFor(own: Profile, ownWords: Term[], other: Profile, otherWords: Term[]): Explanation['fix'] {
  const list = (terms: Term[]): string => wordsIn(terms.slice(0, WORDS_IN_FIX)).join(', ');
  const missing = list(ownWords.filter(({ stem }) => !own.stems.has(stem) && !stemsOf(own.name_terms).includes(stem)));
  const theirs = missing && own.description.includes(other.name) ? '' : list(otherWords);
  const added = [missing && `Use for: ${missing}.`, theirs && `For ${theirs}, use ${other.name}.`].filter(Boolean);
  const description = [own.description.replace(/(?<=[\p{L}\p{N}])$/u, '.'), ...added].join(' ');
  return own.kind === 'skill' && added.length > 0 ? { skill: own.name, description } : null;
}

export function createExplainer(
  profiles: readonly Profile[],
): (a: Profile, b: Profile, atRisk: readonly RoutedPrompt[]) => Explanation {
  const documentCounts = countEach(profiles.flatMap(({ stems }) => [...stems]));
  const vocabularies = new Map<Profile, Term[]>();

  /** Repeated words first, and of those the ones that few descriptions have. */
  function ranked(terms: Term[]): Term[] {
    const counts = countEach(stemsOf(terms));
    const weight = ({ stem }: Term): number => (counts.get(stem) ?? 0) / Math.sqrt(documentCounts.get(stem) ?? 1);
    const distinct = new Map(terms.toReversed().map((term) => [term.stem, term]));
    return [...distinct.values()].reverse().sort((x, y) => weight(y) - weight(x));
  }

  function vocabularyOf(profile: Profile): Term[] {
    const { name_terms, terms, example_terms, body = '' } = profile;
    const vocabulary =
      vocabularies.get(profile) ??
      ranked([...[name_terms, name_terms, terms, terms, ...example_terms].flat(), ...proseOf(body)]);
    vocabularies.set(profile, vocabulary);
    return vocabulary;
  }

  /** Words that only `own` has: first those of its prompts at risk, then those of its own texts. */
  function distinctiveTerms(own: Profile, other: Profile, atRisk: readonly RoutedPrompt[]): Term[] {
    const asked = (side: Profile): Term[] => {
      const known = new Set(stemsOf(vocabularyOf(side)));
      const prompts = atRisk.filter(({ expected }) => expected === side.name).map(({ text }) => proseOf(text));
      return ranked(
        prompts.flatMap((terms) => terms.filter(({ stem }) => terms.length <= SHORT_PROMPT || known.has(stem))),
      );
    };
    const taken = new Set(stemsOf([...asked(other), ...vocabularyOf(other)]));
    const isNew = ({ stem }: Term): boolean => !taken.has(stem) && Boolean(taken.add(stem));
    return [...asked(own), ...vocabularyOf(own)]
      .filter((term) => !/^\d|^[a-z]$/.test(term.word) && isNew(term))
      .slice(0, MOST_WORDS);
  }

  return (a, b, atRisk) => {
    const shared = a.terms.filter(({ stem }) => b.stems.has(stem));
    // A prompt can also be drawn away by words that only the wrong side has.
    const drawn = atRisk.flatMap(({ text, route, risk }) =>
      termsOf(text).filter(({ stem }) =>
        risk === 'misrouted' ? (route === a.name ? a : b).stems.has(stem) : a.stems.has(stem) || b.stems.has(stem),
      ),
    );
    const inBoth = drawn.filter(({ stem }) => a.stems.has(stem) && b.stems.has(stem));
    const collide = ranked(shared.length > 0 ? [...inBoth, ...shared] : drawn).slice(0, MOST_WORDS);
    const [forA, forB] = [distinctiveTerms(a, b, atRisk), distinctiveTerms(b, a, atRisk)];
    const fixes = [fixFor(a, forA, b, forB), fixFor(b, forB, a, forA)];
    const losses = ({ name }: Profile): number => atRisk.filter(({ expected }) => expected === name).length;
    if (losses(b) > losses(a)) fixes.reverse();
    return {
      collide: wordsIn(collide),
      tell_a: wordsIn(forA),
      tell_b: wordsIn(forB),
      fix: fixes.find((fix) => fix && fix.description.length <= DESCRIPTION_LENGTH) ?? fixes[0] ?? fixes[1] ?? null,
    };
  };
}
