import type { LibraryProbe } from '@/core/routing/expected-route';
import { profilesOf } from '@/core/routing/profile';
import { CLOSE_SHARE, createRouter } from '@/core/routing/router';
import type { Candidate } from '@/core/routing/routing';
import { firmRouter } from '@/core/routing/takeovers';

/** How a skill is listed for a model. */
export type Listed = Pick<Candidate, 'name' | 'description'>;

/** A prompt that is meant for one skill, and is predicted to go to another, or nearly so. */
export interface Misroute {
  text: string;
  expected: string;
  rival: string;
  /** It went to its own skill before the change, and now clearly goes to the rival, as half of that skill's prompts do. */
  is_taken: boolean;
}

/**
 * The prompts that a change of names or descriptions puts at risk. `changed` has each changed skill's earlier listing,
 * or null for a new skill. A model sees no examples, so the routes here go by descriptions alone. Examples can only
 * speak against a prompt being taken.
 */
export function findMisroutes(
  candidates: readonly Candidate[],
  probes: readonly LibraryProbe[],
  changed: ReadonlyMap<string, Listed | null>,
): Misroute[] {
  if (changed.size === 0 || candidates.length < 2 || probes.length === 0) return [];
  const now = candidates.map((candidate) => ({ ...candidate, examples: [] }));
  const earlier = now.flatMap((candidate) => {
    const listed = changed.get(candidate.name);
    return listed === null ? [] : { ...candidate, ...listed };
  });
  const renamed = new Map([...changed].flatMap(([name, listed]) => (listed ? [[listed.name, name] as const] : [])));
  const [routeBefore, routeNow] = [firmRouter(earlier), firmRouter(now)];
  let withExamples: ReturnType<typeof createRouter> | undefined;

  const misroutes = probes.flatMap(({ text, expected, is_stated }): Misroute | [] => {
    if (expected === null) return [];
    const after = routeNow(text);
    const rival = after.route === expected ? after.rival : after.route;
    if (rival === null || !(changed.has(rival) || changed.has(expected))) return [];
    const risk = { text, expected, rival, is_taken: false };
    if (changed.get(expected) === null) return is_stated && after.route === rival ? risk : [];

    const before = routeBefore(text);
    const [was, wasClose] = [before.route, before.rival].map((name) => name && (renamed.get(name) ?? name));
    if (was !== expected) return is_stated && after.route === rival && was !== rival && changed.has(rival) ? risk : [];
    if (after.route === expected) return wasClose === null ? risk : [];
    withExamples ??= createRouter(profilesOf(candidates));
    const scores = new Map(withExamples(text).candidates.map(({ name, score }) => [name, score]));
    const leads = CLOSE_SHARE * (scores.get(rival) ?? 0) > (scores.get(expected) ?? 0);
    return { ...risk, is_taken: wasClose !== rival && leads };
  });
  // A harmless new skill often shares more words with one or two of a neighbour's prompts.
  const losesHalf = (skill: string): boolean =>
    2 * misroutes.filter(({ expected, is_taken }) => expected === skill && is_taken).length >=
    probes.filter(({ expected }) => expected === skill).length;
  return misroutes.map((one) => ({ ...one, is_taken: one.is_taken && losesHalf(one.expected) }));
}

export interface AnsweredMisroute extends Misroute {
  /** The skill that the model chose with every sibling listed. Null if it chose none, and unset if it was not asked. */
  model_route?: string | null;
}

/**
 * What the prompts at risk between two skills come to. A prediction goes by words and is often wrong, so the model's
 * choice decides where there is one. Without it, only a prompt that the change has taken fails.
 */
export function judgeMisroutes(prompts: readonly AnsweredMisroute[]): 'error' | 'warning' | null {
  if (prompts.some(({ model_route, rival }) => model_route === rival)) return 'error';
  const asked = prompts.filter(({ model_route }) => model_route !== undefined);
  const open = asked.length > 0 ? asked.filter(({ model_route, expected }) => model_route !== expected) : prompts;
  if (open.length === 0) return null;
  return open.some(({ is_taken }) => is_taken) ? 'error' : 'warning';
}
