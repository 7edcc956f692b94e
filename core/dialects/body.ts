import { createParser } from 'eventsource-parser';
import { isObject, type JsonObject } from '@/core/json';
import { tryParseExactJson } from '@/core/json-text';
import { parseCutJson } from './cut-json';

/** A body in the one of its forms that it came in. */
export interface Body {
  whole?: JsonObject;
  events?: JsonObject[];
  /** Neither JSON nor a stream. */
  text?: string;
}

const EVENT_STREAM = /^(?:data|event|id|retry)?:/;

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

export function readBody(body: unknown): Body {
  if (isObject(body)) return { whole: body };
  // Folding changes events, and these belong to the caller.
  if (Array.isArray(body)) return { events: structuredClone(body).filter(isObject) };
  if (typeof body !== 'string') return {};
  const text = body.trimStart();
  if (EVENT_STREAM.test(text)) return { events: parseEvents(text) };
  const value = /^[{[]/.test(text) ? (tryParseExactJson(text) ?? parseCutJson(text)) : undefined;
  if (Array.isArray(value)) return { events: value.filter(isObject) };
  return isObject(value) ? { whole: value } : { text };
}
