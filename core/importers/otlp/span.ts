import { jsonText } from '@/core/dialects/parts';
import type { JsonObject } from '@/core/json';

/** `model` is one call; `group` is an agent or a chain, whose usage can only be a sum of calls. */
export type SpanKind = 'model' | 'tool' | 'group' | 'other';

export interface Span {
  /** Ids are lower-case hex, whatever the encoding. */
  trace_id: string;
  span_id: string;
  parent_id: string | null;
  name: string;
  kind: SpanKind;
  /** Milliseconds since 1970. */
  start: number | null;
  duration_ms: number | null;
  error: string | null;
  /** The span's own, over those of its events and its resource. */
  attributes: JsonObject;
}

/** The first of these attributes that is set: each convention, and each version of one, has its own name. */
export function attribute(span: Pick<Span, 'attributes'>, ...keys: string[]): unknown {
  return keys.map((key) => span.attributes[key]).find((value) => value !== undefined && value !== null && value !== '');
}

export function textAttribute(span: Span, ...keys: string[]): string | undefined {
  const value = attribute(span, ...keys);
  return value === undefined ? undefined : jsonText(value);
}
