import { plural } from '@/core/format/number';
import { termsOf } from '@/core/search/words';
import { profilesOf } from './profile';
import { createRouter } from './router';
import type { Candidate, Method, Probe, Routing, Takeover } from './routing';

/** A route that rests on pieces of words alone is too weak to be won or lost. */
export function firmRouter(candidates: readonly Candidate[]): (text: string) => Pick<Routing, 'route' | 'rival'> {
  const profiles = new Map(profilesOf(candidates).map((profile) => [profile.name, profile]));
  const router = createRouter([...profiles.values()]);
  return (text) => {
    const { route, rival } = router(text);
    const terms = termsOf(text);
    const firm = (name: string | null): string | null =>
      name !== null && terms.some(({ stem }) => profiles.get(name)?.mentions.has(stem)) ? name : null;
    return { route: firm(route), rival: firm(rival) };
  };
}

/**
 * The prompts that changed skills draw away from others. `previous` has each one's earlier description, or null if it
 * is new. A prompt is taken if the change of descriptions moves it, and the router that predicts every other route, which
 * learns from examples too, sends it the same way. Examples count as prompts here.
 */
export function findTakeovers(
  candidates: readonly Candidate[],
  probes: readonly Probe[],
  previous: ReadonlyMap<string, string | null>,
  method: Method = 'default',
): Takeover[] {
  const now = candidates.map((candidate) => ({ ...candidate, examples: [] }));
  const earlier = now.flatMap((candidate) => {
    const description = previous.get(candidate.name);
    return description === null ? [] : { ...candidate, description: description ?? candidate.description };
  });
  const existed = new Set(earlier.map(({ name }) => name));
  if (existed.size === 0) return [];
  const [before, after] = [firmRouter(earlier), firmRouter(now)];
  const predict = createRouter(profilesOf(candidates), method);
  const owners = new Map<string, string | null>();
  for (const { name, examples } of candidates) for (const text of examples) owners.set(text, name);
  for (const { text, expected } of probes) owners.set(text, expected ?? owners.get(text) ?? null);

  const takeovers = new Map<string, Takeover>();
  for (const [text, owner] of owners) {
    const skill = after(text).route;
    if (skill === null || skill === owner || !previous.has(skill)) continue;
    const was = before(text).route;
    const from = owner ?? was;
    if (was === skill || from === null || !existed.has(from) || predict(text).route !== skill) continue;
    const key = JSON.stringify([skill, from]);
    if (!takeovers.has(key)) takeovers.set(key, { skill, from, prompts: [] });
    takeovers.get(key)?.prompts.push(text);
  }
  return [...takeovers.values()].sort((a, b) => b.prompts.length - a.prompts.length);
}

export function describeTakeover({ skill, from, prompts }: Takeover): string {
  return `${skill} takes ${plural(prompts.length, 'prompt')} from ${from}`;
}
