import type { ModelFailure } from './model-call';

const OUT_OF_CONTEXT =
  /context[_ ](?:length|window|size|limit)|prompt is too long|input is too long|maximum (?:prompt length|number of tokens)|too large for model|request_too_large/i;

/** Some providers report these under a 400 or a 429, though no retry and no other prompt can succeed. */
const FATAL =
  /insufficient_quota|credit balance is too low|API_KEY_INVALID|API key not valid|model_not_found|(?:invalid|unknown) model|not a valid model|model identifier is invalid|on-demand throughput|location is not supported|specified API usage limits|spend_limit_reached/i;

/** Gemini names a wait of seconds even where the quota that is used up is the day's. */
const DAILY_QUOTA = /"quotaId":\s*"[^"]{0,200}PerDay/;

const FATAL_STATUSES = new Set([401, 402, 403, 404, 405]);

/** OpenRouter answers a single flagged prompt with a 403. */
const MODERATED = /moderation|input was flagged|flagged_input/i;

/** How Gemini (under a 200), Azure, OpenAI and Anthropic say that their filter has blocked a prompt or its reply. */
const FILTERED =
  /"blockReason":\s*"|"code":\s*"(?:content_filter|content_policy_violation|(?:cyber|bio)_policy|misalignment_policy_violation)"|flagged as potentially violating|blocked by content filtering policy/;

/** One request that is larger than a whole minute's allowance, which no wait lets through. */
const OVER_THE_LIMIT = /request too large for/i;

export type FailureKind = ModelFailure['kind'] | 'transient';

/**
 * `status` is that of the response, where a 2xx stands for a body that held an error or no reply. `is_final` says that
 * the provider has asked for no retry.
 */
export function classifyFailure(status: number, body: string, is_final: boolean = false): FailureKind {
  if ((status <= 400 && FILTERED.test(body)) || (status === 403 && MODERATED.test(body))) return 'filtered';
  if (status === 413 || (status !== 429 && OUT_OF_CONTEXT.test(body))) return 'context';
  if (status === 429 && OVER_THE_LIMIT.test(body)) return 'unserved';
  if (FATAL_STATUSES.has(status) || (status >= 300 && status < 400) || FATAL.test(body)) return 'fatal';
  if (status === 429 && DAILY_QUOTA.test(body)) return 'fatal';
  if (is_final) return 'unserved';
  return status < 300 || status >= 500 || [408, 409, 429].includes(status) ? 'transient' : 'unserved';
}
