import { jaccard, stemsOf, type Term } from '@/core/search/words';
import type { Profile } from './profile';

/** The share of stems from which two descriptions may come from one template. */
const TEMPLATE_OVERLAP = 0.4;

const uses = (profile: Profile, stem: string): number => profile.uses.get(stem) ?? 0;

/** Words of its description that its name stands for and the other's does not, as `pdf` in `convert-pdf-to-md`. */
function namedStems(own: Profile, other: Profile): string[] {
  const names = ({ name, name_terms }: Profile, { word, stem }: Term): boolean =>
    name_terms.some((term) => term.stem === stem) || (word.length > 3 && name.toLowerCase().includes(word));
  const stems = own.terms.filter((term) => names(own, term) && !names(other, term)).map(({ stem }) => stem);
  return [...new Set(stems)].filter((stem) => uses(own, stem) > uses(other, stem));
}

export function areSiblings(a: Profile, b: Profile): boolean {
  return jaccard(a.stems, b.stems) >= TEMPLATE_OVERLAP && namedStems(a, b).length > 0 && namedStems(b, a).length > 0;
}

/** Whether the two read alike and no word of the prompt favours `own`, whose lead then comes from lengths alone. */
export function leadsByChance(prompt: readonly Term[], own: Profile, other: Profile): boolean {
  if (jaccard(own.stems, other.stems) < TEMPLATE_OVERLAP) return false;
  const stems = stemsOf(prompt);
  const favoured = stems.some((stem) => (own.mentions.get(stem) ?? 0) > (other.mentions.get(stem) ?? 0));
  return !favoured && stems.some((stem) => other.stems.has(stem)) && !decidingWord(prompt, own, other);
}

/** The word by which a prompt asks for `own` and not for its sibling; null if it has none, or asks for both. */
export function decidingWord(prompt: readonly Term[], own: Profile, other: Profile): string | null {
  if (!areSiblings(own, other)) return null;
  const named = (side: Profile, rest: Profile): Term | undefined => {
    const stems = namedStems(side, rest);
    return prompt.find(({ stem }) => stems.includes(stem));
  };
  // Siblings often mention each other's subject once, in passing.
  const stressed = (side: Profile, rest: Profile): Term | undefined =>
    prompt.find(({ stem }) => uses(side, stem) > 2 * uses(rest, stem));
  for (const find of [named, stressed]) {
    if (find(other, own)) return null;
    const term = find(own, other);
    if (term) return term.word;
  }
  return null;
}
