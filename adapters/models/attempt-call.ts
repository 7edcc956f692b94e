import type { DialectName, Exchange } from '@/core/capture/capture';
import { readCapture } from '@/core/capture/read-capture';
import type { ExchangeRecord } from '@/core/capture/record';
import { isFreePath } from '@/core/dialects/detect';
import { errorBody } from '@/core/dialects/error-body';
import { messageOf } from '@/core/errors';
import { isObject, tryParseJson } from '@/core/json';
import type { ClientRequest, ModelAnswer, ModelCall } from '@/core/models/model-call';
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

function unanswered(dialect: DialectName, url: string, error: NodeJS.ErrnoException): HttpAnswer {
  const message = `No answer from ${new URL(url).origin}: ${messageOf(error) || error.code}`;
  return { status: NO_RESPONSE, headers: {}, text: JSON.stringify(errorBody(dialect, NO_RESPONSE, message)) };
}

/** Errors about a key tend to quote it. */
function withoutKey(text: string, key: string | undefined): string {
  return key && key.length >= SHORTEST_KEY ? text.replaceAll(key, '[key]') : text;
}

interface Outgoing {
  dialect: DialectName;
  url: string;
  headers: Record<string, string | undefined>;
  body: object;
}

/** Sends a request, and reads the reply back through its dialect. */
async function send(
  { provider, key }: Endpoint,
  { dialect, url, headers, body }: Outgoing,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<{ response: HttpAnswer; json: unknown; answer: ModelAnswer }> {
  const started = Date.now();
  const received = await postJson(url, JSON.stringify(body), { headers, timeoutMs, signal }).catch((error: Error) => {
    signal?.throwIfAborted();
    return unanswered(dialect, url, error);
  });
  const response = { ...received, text: withoutKey(received.text, key) };
  const json = tryParseJson(response.text);
  const record: ExchangeRecord = {
    dialect,
    provider,
    timestamp: new Date(started).toISOString(),
    duration_ms: Date.now() - started,
    request: { url: maskUrl(url), body },
    response: { status: response.status, body: isObject(json) ? json : response.text },
  };
  const exchange = readCapture(record).exchanges[0] as Exchange;
  return { response, json, answer: { record, exchange, turn: { role: 'assistant', items: [] }, failure: null } };
}

function failed(endpoint: Endpoint, answer: ModelAnswer, { status, headers, text }: HttpAnswer): Attempt {
  const kind = classifyFailure(status, text);
  const { reply, dialect } = answer.exchange;
  const reason = reply.error ?? `not a reply of the ${dialect} API: ${text || 'an empty body'}`;
  const message = excerpt(maskSecrets(`${endpoint.provider}/${endpoint.model}: ${reason}`), 400);
  return {
    answer: { ...answer, failure: { kind: kind === 'transient' ? 'unserved' : kind, message } },
    retry: kind === 'transient' ? { after_ms: requestedDelayMs(headers, text, Date.now()) } : null,
  };
}

/** One request to the provider, recorded and read back through its dialect. It rejects only if `signal` aborts. */
export async function attemptCall(
  endpoint: Endpoint,
  call: ModelCall,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<Attempt> {
  const { wire, dialect, key } = endpoint;
  const outgoing = { dialect, url: wire.url(endpoint), headers: wire.headers(key), body: wire.body(call, endpoint) };
  const { response, json, answer } = await send(endpoint, outgoing, timeoutMs, signal);
  const items = response.status < 300 && isObject(json) ? wire.replyItems(json) : null;
  if (items === null || answer.exchange.reply.error !== null) return failed(endpoint, answer, response);
  return { answer: { ...answer, turn: { role: 'assistant', items } }, retry: null };
}

/** A base URL for OpenAI's APIs ends in their version, which every client's path has too. */
function urlFor({ base_url, dialect }: Endpoint, request: ClientRequest): string {
  if (!dialect.startsWith('openai')) return base_url + request.path;
  if (request.dialect.startsWith('openai')) return base_url + request.path.replace(/^\/v1/, '');
  return base_url.replace(/\/v1$/, '') + request.path;
}

function signature({ key, is_token }: Endpoint, dialect: DialectName): Record<string, string | undefined> {
  if (!is_token && dialect === 'anthropic-messages') return { 'x-api-key': key };
  if (!is_token && dialect === 'gemini') return { 'x-goog-api-key': key };
  return { authorization: key && `Bearer ${key}` };
}

/** The same for a request that a client wrote. A stream is read whole, so that a broken one can be tried again. */
export async function attemptClientRequest(
  endpoint: Endpoint,
  request: ClientRequest,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<Attempt> {
  const { dialect, body, path, incidental } = request;
  const headers = { ...request.headers, ...signature(endpoint, dialect) };
  const sent = await send(endpoint, { dialect, url: urlFor(endpoint, request), headers, body }, timeoutMs, signal);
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
