import { groupBy } from '@/core/group-by';
import { best } from '@/core/search/vector-space';
import { jaccard } from '@/core/search/words';
import { createExplainer } from './explain-pair';
import { type Profile, profilesOf } from './profile';
import { createRouter, rounded } from './router';
import type { Candidate, Method, Pair, Probe, Risk, RoutedPrompt, Routing, RoutingReport } from './routing';
import { similarityRows } from './scorers';
import { areSiblings } from './siblings';

const ALIKE = 0.5;
/** Pairs grow with the square, so past this many candidates each lists its nearest few. */
const EVERY_PAIR_UP_TO = 100;
const NEAREST = 3;

/** The two between which a prompt is at risk. */
function sidesOf({ risk, route, rival, expected, candidates }: RoutedPrompt): [string, string] | null {
  if (risk === null || route === null) return null;
  const other = risk === 'misrouted' ? expected : rival === route ? candidates[0]?.name : rival;
  return other && other !== route ? [route, other] : null;
}

function findPairs(profiles: readonly Profile[], prompts: readonly RoutedPrompt[], method: Method): Pair[] {
  const count = profiles.length;
  const positions = new Map(profiles.map(({ name }, at) => [name, at]));
  const keyOf = (one: number, other: number): number => Math.min(one, other) * count + Math.max(one, other);
  const atRiskByPair = groupBy(prompts, (prompt) => {
    const [one, other] = sidesOf(prompt)?.map((name) => positions.get(name)) ?? [];
    return one === undefined || other === undefined ? null : keyOf(one, other);
  });
  const atRiskKeys = [...atRiskByPair.keys()].filter((key) => key !== null);
  const atRiskByRow = groupBy(atRiskKeys, (key) => Math.floor(key / count));

  const similarities = new Map<number, number>();
  const rowOf = similarityRows(profiles);
  for (let at = 0; at < count; at++) {
    const row = rowOf(at);
    const near = count <= EVERY_PAIR_UP_TO ? [...row.keys()] : best(row, NEAREST + 1);
    for (const other of [...near, ...(atRiskByRow.get(at) ?? []).map((key) => key % count)])
      if (other !== at) similarities.set(keyOf(at, other), rounded(row[other] as number));
  }

  const explain = createExplainer(profiles);
  const pairs = [...similarities].map(([key, similarity]): Pair => {
    const [a, b] = [profiles[Math.floor(key / count)], profiles[key % count]] as [Profile, Profile];
    const atRisk = atRiskByPair.get(key) ?? [];
    const overlap = rounded(jaccard(a.description_words, b.description_words));
    const siblings = method === 'default' && areSiblings(a, b);
    const conflict = atRisk.length > 0 || (!siblings && (method === 'jaccard' ? overlap : similarity) >= ALIKE);
    const pair = { a: a.name, b: b.name, jaccard: overlap, conflict, similarity, siblings, prompts: atRisk.length };
    return conflict ? { ...pair, ...explain(a, b, atRisk) } : pair;
  });
  return pairs.sort(
    (x, y) => Number(y.conflict) - Number(x.conflict) || y.prompts - x.prompts || y.similarity - x.similarity,
  );
}

function riskOf({ route, conflict }: Routing, expected: string | null): Risk | null {
  if (route === null) return expected === null ? null : 'unmatched';
  if (expected !== null && expected !== route) return 'misrouted';
  return conflict ? 'close_call' : null;
}

export interface CheckOptions {
  method?: Method;
  /** What the model chose for some prompts, by their text. Its choice replaces the prediction. */
  answers?: ReadonlyMap<string, string | null>;
}

/** Where each prompt leads and which descriptions collide. A prompt's expected route plays no part in its prediction. */
export function checkRouting(
  candidates: readonly Candidate[],
  probes: readonly Probe[],
  { method = 'default', answers }: CheckOptions = {},
): RoutingReport {
  const profiles = profilesOf(candidates);
  const router = createRouter(profiles, method);
  const prompts = probes.map(({ text, expected }): RoutedPrompt => {
    const model_route = answers?.get(text);
    const predicted = router(text);
    const routing = { ...predicted, route: model_route ?? predicted.route };
    return { text, ...routing, expected, risk: riskOf(routing, expected), model_route };
  });
  return { method, prompts, pairs: findPairs(profiles, prompts, method) };
}
