import { parseCutJson } from '@/core/dialects/cut-json';
import { asObject, asText, isObject, tryParseJson } from '@/core/json';
import type { CaptureRecord } from '@/core/records/record';
import { KEPT_END_BYTES } from './body-copy';

const EVENT_BREAK = /\r?\n\r?\n/;
export const IS_EVENT_STREAM = /^\s*(?:data|event)?:/;
const CLOSING_KEYS = /"(?:model|usage|usageMetadata)"\s*:/g;
const MOST_TRIES = 16;

/** A reply that the dialects can read, made from its two ends: the whole events, or the keys that close its JSON. */
export function cutReply(start: string, end: string): string {
  if (IS_EVENT_STREAM.test(start)) {
    const events = [...start.split(EVENT_BREAK).slice(0, -1), ...end.split(EVENT_BREAK).slice(1)];
    return events.join('\n\n') || start;
  }
  for (const key of [...end.matchAll(CLOSING_KEYS)].slice(-MOST_TRIES)) {
    const closing = tryParseJson(`{${end.slice(key.index)}`);
    if (isObject(closing)) return JSON.stringify({ ...asObject(parseCutJson(start)), ...closing });
  }
  return start;
}

/** For a record that the store refused as too large or too deep: what is left still gives the model and the usage. */
export function cutDown(record: CaptureRecord): CaptureRecord {
  const request = asObject(record.request);
  const response = asObject(record.response);
  const reply = asText(response.body) ?? '';
  const isLong = reply.length > 2 * KEPT_END_BYTES;
  return {
    ...record,
    cut: true,
    request: { ...request, body: { model: asText(asObject(request.body).model) ?? undefined } },
    response: {
      ...response,
      body: isLong ? cutReply(reply.slice(0, KEPT_END_BYTES), reply.slice(-KEPT_END_BYTES)) : reply,
    },
  };
}
