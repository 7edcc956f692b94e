import { findPairs } from './find-pairs';
import { profilesOf } from './profile';
import { createRouter } from './router';
import type { Candidate, Method, Probe, Risk, RoutedPrompt, Routing, RoutingReport } from './routing';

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
