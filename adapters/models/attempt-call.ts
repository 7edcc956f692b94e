import { askingForUsage, withoutUsageEvent } from '@/core/agents/stream-usage';
import { readCapture } from '@/core/captures/read-capture';
import { isFreePath } from '@/core/dialects/detect';
import { errorBody } from '@/core/dialects/error-body';
import { messageOf } from '@/core/errors';
import { isObject, tryParseJson } from '@/core/json';
import type { ClientRequest, ModelAnswer } from '@/core/models/model-call';
import { classifyFailure } from '@/core/models/provider-failure';
import { requestedDelayMs } from '@/core/models/retry-delay';
import type { RetryHint } from '@/core/models/retry-plan';
import type { DialectName, Exchange } from '@/core/records/capture';
import type { ExchangeRecord } from '@/core/records/record';
import { maskSecrets, maskUrl } from '@/core/secrets/mask';
import { excerpt } from '@/core/text';
import type { Endpoint } from './endpoint';
import { type HttpAnswer, postJson } from './post-json';
import type { Outgoing, WrittenRequest } from './sdk/write-request';

/** An endpoint, with the time that one attempt may take. */
export type Target = Endpoint & { timeoutMs: number };

export interface Attempt {
  answer: ModelAnswer;
  /** Set where another attempt may fare better. */
  retry: RetryHint | null;
  /** Set where the provider refused this request, and may take another. */
  refusal?: HttpAnswer;
}

/** What is recorded where no response came at all, as the gateway does. */
const NO_RESPONSE = 502;

/** A shorter key is a placeholder such as `ollama`, and a word that an error may well contain. */
const SHORTEST_KEY = 8;

/** What is recorded where there were no credentials to send. */
const UNSIGNED = 401;

function ownError(dialect: DialectName, status: number, message: string): HttpAnswer {
  return { status, headers: {}, text: JSON.stringify(errorBody(dialect, status, message)) };
}

/** Errors about a key tend to quote it. */
function withoutKey(text: string, key: string | undefined): string {
  return key && key.length >= SHORTEST_KEY ? text.replaceAll(key, '[key]') : text;
}

async function signAndPost(
  { sign, provider, timeoutMs }: Target,
  { dialect, url, headers, body }: Outgoing,
  signal?: AbortSignal,
): Promise<HttpAnswer> {
  const text = JSON.stringify(body);
  let signature: Outgoing['headers'];
  try {
    signature = await sign(dialect, url, text);
  } catch (error) {
    return ownError(
      dialect,
      UNSIGNED,
      `No credentials for ${provider.cloud} (see docs/benchmarks.md#choose-a-model): ${messageOf(error)}`,
    );
  }
  return postJson(url, text, { headers: { ...headers, ...signature }, timeoutMs, signal }).catch(
    (error: NodeJS.ErrnoException) => {
      signal?.throwIfAborted();
      return ownError(dialect, NO_RESPONSE, `No answer from ${new URL(url).origin}: ${messageOf(error) || error.code}`);
    },
  );
}

/** Sends a request, and reads the reply back through its dialect. */
async function send(
  endpoint: Target,
  request: Outgoing,
  signal?: AbortSignal,
): Promise<{ response: HttpAnswer; json: unknown; answer: ModelAnswer }> {
  const { provider, key } = endpoint;
  const { dialect, url, body } = request;
  const started = Date.now();
  const received = await signAndPost(endpoint, request, signal);
  const response = { ...received, text: withoutKey(received.text, key) };
  const json = tryParseJson(response.text);
  const record: ExchangeRecord = {
    dialect,
    provider: provider.name,
    timestamp: new Date(started).toISOString(),
    duration_ms: Date.now() - started,
    request: { url: maskUrl(url), body },
    response: { status: response.status, body: isObject(json) ? json : response.text },
  };
  const exchange = readCapture(record).exchanges[0] as Exchange;
  return { response, json, answer: { record, exchange, turn: { role: 'assistant', items: [] }, failure: null } };
}

function failed(endpoint: Endpoint, answer: ModelAnswer, response: HttpAnswer): Attempt {
  const { status, headers, text } = response;
  const kind = classifyFailure(status, text, headers['x-should-retry'] === 'false');
  const { reply, dialect } = answer.exchange;
  const reason = reply.error ?? `not a reply of the ${dialect} API: ${text || 'an empty body'}`;
  const message = excerpt(maskSecrets(`${endpoint.provider.name}/${endpoint.model}: ${reason}`), 400);
  return {
    answer: { ...answer, failure: { kind: kind === 'transient' ? 'unserved' : kind, message } },
    retry:
      kind === 'transient'
        ? { after_ms: requestedDelayMs(headers, text, Date.now()), is_rate_limit: status === 429 }
        : null,
    refusal: kind === 'unserved' || kind === 'fatal' ? response : undefined,
  };
}

/** One request to the provider, recorded and read back through its dialect. It rejects only if `signal` aborts. */
export async function attemptCall(endpoint: Target, request: WrittenRequest, signal?: AbortSignal): Promise<Attempt> {
  const { response, json, answer } = await send(endpoint, request, signal);
  const items = response.status < 300 && isObject(json) ? request.api.replyItems(json) : null;
  if (items === null || answer.exchange.reply.error !== null) return failed(endpoint, answer, response);
  return { answer: { ...answer, turn: { role: 'assistant', items } }, retry: null };
}

const VERSION_AT_START = /^\/v\d+(?:alpha|beta)?\d*/;
const VERSION_AT_END = /\/v\d+(?:alpha|beta)?\d*$/;

/** A base URL ends in its API's version, and a client's path starts with one. Only OpenAI's differs from host to host. */
function urlFor({ provider, base_url, query, dialect }: Endpoint, request: ClientRequest): string {
  const rest = request.path.replace(VERSION_AT_START, '');
  let url = base_url.replace(VERSION_AT_END, '') + request.path;
  if (dialect.startsWith('openai') && request.dialect.startsWith('openai')) url = base_url + rest;
  if (provider.cloud === 'vertex' && request.dialect === 'gemini') url = `${base_url}/publishers/google${rest}`;
  return url + (url.includes('?') ? query.replace('?', '&') : query);
}

/** A stream is read whole, so that a broken one can be tried again. */
async function attemptAsWritten(endpoint: Target, request: ClientRequest, signal?: AbortSignal): Promise<Attempt> {
  const { dialect, headers, body, path, incidental } = request;
  const url = urlFor(endpoint.other?.dialect === dialect ? endpoint.other : endpoint, request);
  const sent = await send(endpoint, { dialect, url, headers, body }, signal);
  const { status, text } = sent.response;
  const content_type = sent.response.headers['content-type'] ?? 'application/json';
  const answer = { ...sent.answer, response: { status, content_type, text } };
  const { error, parts, usage } = answer.exchange.reply;
  const isReply = status < 300 && error === null && (parts.length > 0 || usage !== null);
  if (isReply || isFreePath(path)) return { answer, retry: null };
  const attempt = failed(endpoint, answer, sent.response);
  if (incidental && attempt.answer.failure?.kind === 'fatal') attempt.answer.failure.kind = 'unserved';
  return attempt;
}

/** As `attemptCall`, for a request that a client wrote. */
export async function attemptClientRequest(
  endpoint: Target,
  request: ClientRequest,
  signal?: AbortSignal,
): Promise<Attempt> {
  const counted = askingForUsage(request);
  const attempt = await attemptAsWritten(endpoint, counted ?? request, signal);
  if (counted === null) return attempt;
  // Some hosts know no such option.
  if (/stream_options|include_usage/.test(attempt.refusal?.text ?? ''))
    return attemptAsWritten(endpoint, request, signal);
  const { response } = attempt.answer;
  if (response) response.text = withoutUsageEvent(response.text);
  return attempt;
}
