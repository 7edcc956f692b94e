import { log } from '@/adapters/log';
import type { ModelAnswer, ModelCall } from '@/core/models/model-call';
import { type Feature, refusedFeature, SETTINGS } from '@/core/models/refused-feature';
import { excerpt } from '@/core/text';
import { type Attempt, attemptCall, type Target } from './attempt-call';
import type { Endpoint } from './endpoint';
import { writeRequest } from './sdk/write-request';

/** Makes an attempt, and more while the provider is busy. */
export type Persist = (attempt: () => Promise<Attempt>) => Promise<Attempt>;

const noticed = new Set<string>();

function noticeOnce({ provider, model }: Endpoint, feature: Feature, notice: string): void {
  const name = `${provider.name}/${model}`;
  if (noticed.has(`${name} ${feature}`)) return;
  noticed.add(`${name} ${feature}`);
  log.warn(`${name} ${notice}`);
}

function tellOfRefusal(endpoint: Endpoint, call: ModelCall, feature: Feature, reason: string): void {
  const setting = SETTINGS.find((name) => name === feature && call[name] !== undefined);
  if (setting) {
    noticeOnce(endpoint, setting, `refuses "${setting}: ${call[setting]}", so it is left out. ${excerpt(reason, 200)}`);
  } else if (feature === 'api') {
    const api = endpoint.other?.dialect;
    const remedy = `To start there, set "api: ${api}" for the provider "${endpoint.provider.name}".`;
    noticeOnce(endpoint, feature, `turned ${endpoint.dialect} down, so it is called by ${api}. ${remedy}`);
  }
}

/**
 * Calls one model, less what it refuses. The SDK knows that of the models that it has heard of. Of others, such as a
 * deployment under any name, it is learned from a refusal, once the call has gone through without what that named.
 */
export function adaptCalls(
  endpoint: Target,
): (call: ModelCall, persist: Persist, signal?: AbortSignal) => Promise<ModelAnswer> {
  const known = new Set<Feature>();
  return async (call, persist, signal) => {
    const refused = new Set(known);
    const reasons = new Map<Feature, string>();
    let first: ModelAnswer | undefined;
    for (;;) {
      const request = await writeRequest(endpoint, call, refused);
      for (const { setting, sent } of request.changed) {
        const outcome = sent === undefined ? 'it is left out' : `${sent} is sent`;
        noticeOnce(endpoint, setting, `does not take "${setting}: ${call[setting]}", so ${outcome}.`);
      }
      const { answer, refusal } = await persist(() => attemptCall(endpoint, request, signal));
      if (answer.failure === null) {
        for (const [feature, reason] of reasons) {
          known.add(feature);
          tellOfRefusal(endpoint, call, feature, reason);
        }
        return request.forced === call.force_tool ? answer : { ...answer, unforced: true };
      }
      const untried = request.used.filter((used) => !refused.has(used));
      const feature = refusal && refusedFeature(refusal.status, refusal.text, untried);
      // A server that lacks the other API is better explained by what it said first.
      if (!feature) return reasons.has('api') && refusal?.status === 404 ? (first ?? answer) : answer;
      first ??= answer;
      refused.add(feature);
      reasons.set(feature, answer.exchange.reply.error ?? '');
    }
  };
}
