import type { JsonObject } from '@/core/json';
import type { ModelReply, ModelRequest } from '@/core/records/capture';

/** One provider API's wire format. Its readers take any shape at all, keep what fits and never throw. */
export interface Dialect {
  readRequest(body: JsonObject): ModelRequest;
  /** Joins a stream's events into the body that the call would have had unstreamed. It may change the events. */
  foldStream(events: JsonObject[]): JsonObject;
  readReply(body: JsonObject): ModelReply;
}
