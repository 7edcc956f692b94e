import type { JsonObject } from '@/core/json';
import type { ModelCall } from '@/core/models/model-call';

export interface WireTarget {
  provider: string;
  /** Without a trailing slash. */
  base_url: string;
  model: string;
}

/** How one API is asked. Reading what it answers is the job of `core/dialects`. */
export interface Wire {
  url(target: WireTarget): string;
  headers(key: string | undefined): Record<string, string | undefined>;
  body(call: ModelCall, target: WireTarget): JsonObject;
  /** The parts of a response that the next request repeats; null if the body is no reply of this API. */
  replyItems(response: JsonObject): unknown[] | null;
}

/** APIs refuse an empty list of tools, and `undefined` is left out of JSON. */
export function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

export function bearerHeaders(key: string | undefined): Record<string, string | undefined> {
  return { authorization: key && `Bearer ${key}` };
}

/** Anthropic's and Google's SDKs add the version to a base URL, but people often write it there themselves. */
export function versioned(baseUrl: string, version: string): string {
  return /\/v\d+(?:alpha|beta)?\d*$/.test(baseUrl) ? baseUrl : `${baseUrl}/${version}`;
}
