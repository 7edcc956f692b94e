import type { Exchange } from '@/core/capture/capture';
import { readCapture } from '@/core/capture/read-capture';
import type { ExchangeRecord } from '@/core/capture/record';
import { errorBody } from '@/core/dialects/error-body';
import { messageOf } from '@/core/errors';
import { isObject, tryParseJson } from '@/core/json';
import type { ModelAnswer, ModelCall } from '@/core/models/model-call';
import { classifyFailure } from '@/core/models/provider-failure';
import { requestedDelayMs } from '@/core/models/retry-delay';
import { maskSecrets, maskUrl } from '@/core/secrets/mask';
import { excerpt } from '@/core/text';
import type { Endpoint } from './endpoint';
import { type HttpAnswer, postJson } from './post-json';

export interface Attempt {
  answer: ModelAnswer;
  /** Set where another attempt may fare better, with the wait that the provider asked for. */
  retry: { after_ms: number | null } | null;
}

/** What is recorded where no response came at all, as the gateway does. */
const NO_RESPONSE = 502;

/** A shorter key is a placeholder such as `ollama`, and a word that an error may well contain. */
const SHORTEST_KEY = 8;

function unanswered({ dialect }: Endpoint, url: string, error: NodeJS.ErrnoException): HttpAnswer {
  const message = `No answer from ${new URL(url).origin}: ${messageOf(error) || error.code}`;
  return { status: NO_RESPONSE, headers: {}, text: JSON.stringify(errorBody(dialect, NO_RESPONSE, message)) };
}

/** Errors about a key tend to quote it. */
function withoutKey(text: string, key: string | undefined): string {
  return key && key.length >= SHORTEST_KEY ? text.replaceAll(key, '[key]') : text;
}

/** One request to the provider, recorded and read back through its dialect. It rejects only if `signal` aborts. */
export async function attemptCall(
  endpoint: Endpoint,
  call: ModelCall,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<Attempt> {
  const { wire, dialect, provider, key } = endpoint;
  const url = wire.url(endpoint);
  const body = wire.body(call, endpoint);
  const started = Date.now();
  const response = await postJson(url, JSON.stringify(body), { headers: wire.headers(key), timeoutMs, signal }).catch(
    (error: Error) => {
      signal?.throwIfAborted();
      return unanswered(endpoint, url, error);
    },
  );

  const { status } = response;
  const text = withoutKey(response.text, key);
  const json = tryParseJson(text);
  const record: ExchangeRecord = {
    dialect,
    provider,
    timestamp: new Date(started).toISOString(),
    duration_ms: Date.now() - started,
    request: { url: maskUrl(url), body },
    response: { status, body: isObject(json) ? json : text },
  };
  const exchange = readCapture(record).exchanges[0] as Exchange;
  const items = status < 300 && isObject(json) ? wire.replyItems(json) : null;
  const answer: ModelAnswer = { record, exchange, turn: { role: 'assistant', items: items ?? [] }, failure: null };
  if (items !== null && exchange.reply.error === null) return { answer, retry: null };

  const kind = classifyFailure(status, text);
  const reason = exchange.reply.error ?? `not a reply of the ${dialect} API: ${text || 'an empty body'}`;
  const message = excerpt(maskSecrets(`${provider}/${endpoint.model}: ${reason}`), 400);
  return {
    answer: { ...answer, failure: { kind: kind === 'transient' ? 'unserved' : kind, message } },
    retry: kind === 'transient' ? { after_ms: requestedDelayMs(response.headers, text, Date.now()) } : null,
  };
}
