import { createParser } from 'eventsource-parser';
import { asObject, asText, isObject, type JsonObject } from '@/core/json';
import { tryParseExactJson } from '@/core/json-text';
import { LIMITS } from '@/core/limits';
import type { DialectName } from '@/core/records/capture';
import type { ExchangeRecord } from '@/core/records/record';
import { INVOCATION_METRICS } from './bedrock-usage';
import { parseCutJson } from './cut-json';
import { dialectOfPath, dialectOfReply, dialectOfRequest, isBedrockPath } from './detect';
import { DIALECTS, FALLBACK_DIALECT } from './dialects';
import { nestsTooDeep } from './nesting';

/** A body in the one of its forms that it came in. */
interface Body {
  whole?: JsonObject;
  events?: JsonObject[];
  /** Neither JSON nor a stream. */
  text?: string;
}

const EVENT_STREAM = /^(?:data|event|id|retry)?:/;

export function isEventStream(text: string): boolean {
  return EVENT_STREAM.test(text.trimStart());
}

function parseEvents(text: string): JsonObject[] {
  const events: JsonObject[] = [];
  const parser = createParser({
    onEvent: ({ event, data }) => {
      if (data === '[DONE]') return;
      const value = tryParseExactJson(data) ?? parseCutJson(data);
      if (event === 'error' && !(isObject(value) && value.error)) events.push({ type: 'error', error: value ?? data });
      else if (isObject(value)) events.push(value);
    },
  });
  parser.feed(text);
  // The last event counts even if its blank line never came.
  parser.feed('\n\n');
  return events;
}

function readBody(body: unknown): Body {
  if (isObject(body)) return { whole: body };
  // Folding changes events, and these belong to the caller.
  if (Array.isArray(body)) return { events: structuredClone(body).filter(isObject) };
  if (typeof body !== 'string') return {};
  const text = body.trimStart();
  if (isEventStream(text)) return { events: parseEvents(text) };
  const value = /^[{[]/.test(text) ? (tryParseExactJson(text) ?? parseCutJson(text)) : undefined;
  if (Array.isArray(value)) return { events: value.filter(isObject) };
  return isObject(value) ? { whole: value } : { text };
}

/** An exchange out of its wrappers, with its bodies parsed and its stream folded. */
export interface Wire {
  /** Null where nothing tells. */
  dialect: DialectName | null;
  url: string | null;
  status: number;
  request: JsonObject;
  response: JsonObject;
  /** The few of the reply's that the record kept. */
  headers: JsonObject;
  /** A response that is neither JSON nor a stream. */
  text: string | null;
  streamed: boolean;
}

const TOO_DEEP = { error: `The body nests deeper than the limit of ${LIMITS.nesting}` };

// Masking and reading both need a reply parsed and folded, one right after the other.
const folded = new WeakMap<ExchangeRecord, { request: unknown; response: unknown; wire: Wire }>();

function httpStatus(value: unknown): number | null {
  const status = typeof value === 'string' ? Number(value) : value;
  return typeof status === 'number' && Number.isInteger(status) && status >= 100 && status < 600 ? status : null;
}

/** A bare error body often repeats its status. */
function statusInError(body: JsonObject | undefined): number | null {
  const error = asObject(body?.error);
  const status = httpStatus(error.code) ?? httpStatus(error.status_code) ?? httpStatus(error.status);
  return status !== null && status >= 400 ? status : null;
}

/** What a `{url, body}` or `{status, body}` wrapper holds, or the value itself if it is no wrapper. */
export function unwrap(value: unknown): unknown {
  return isObject(value) && 'body' in value ? value.body : value;
}

function dialectOfBody({ whole, events }: Body): DialectName | null {
  const telling = whole ?? events?.find(dialectOfReply);
  return telling ? dialectOfReply(telling) : null;
}

/** InvokeModel takes each model's own format. Those that imitate neither Anthropic nor OpenAI are read as Bedrock's. */
function dialectOfInvocation(body: Body, request: JsonObject): DialectName {
  const shown = dialectOfBody(body) ?? (request.messages ? dialectOfRequest(request) : null);
  return shown === null || shown === 'gemini' ? 'bedrock-converse' : shown;
}

function dialectOf(url: string | null, body: Body, request: JsonObject): DialectName | null {
  const byPath = url && (dialectOfPath(url) ?? (isBedrockPath(url) ? dialectOfInvocation(body, request) : null));
  return byPath || (dialectOfBody(body) ?? dialectOfRequest(request));
}

function parseWire(record: ExchangeRecord): Wire {
  const url = asText(asObject(record.request).url);
  const sent = unwrap(record.request);
  const request = readBody(sent).whole ?? {};
  const received = unwrap(record.response);
  const tooDeep = Array.isArray(received) && nestsTooDeep(received);
  const body = readBody(tooDeep ? TOO_DEEP : received);
  const dialect = record.dialect ?? dialectOf(url, body, request);
  const response = body.events ? DIALECTS[dialect ?? FALLBACK_DIALECT].foldStream(body.events) : (body.whole ?? {});
  const metrics = body.events?.at(-1)?.[INVOCATION_METRICS];
  if (metrics) response[INVOCATION_METRICS] = metrics;
  const wrapper = asObject(record.response);
  return {
    dialect,
    url,
    status: httpStatus(wrapper.status ?? wrapper.status_code) ?? statusInError(body.whole) ?? 200,
    request: typeof sent === 'string' && nestsTooDeep(request) ? {} : request,
    response: typeof received === 'string' && nestsTooDeep(response) ? TOO_DEEP : response,
    headers: asObject(wrapper.headers),
    text: body.text || null,
    streamed: body.events !== undefined,
  };
}

export function readWire(record: ExchangeRecord): Wire {
  const known = folded.get(record);
  if (known && known.request === record.request && known.response === record.response) return known.wire;
  const wire = parseWire(record);
  if (wire.streamed || typeof unwrap(record.response) === 'string')
    folded.set(record, { request: record.request, response: record.response, wire });
  return wire;
}
