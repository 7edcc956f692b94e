import { errorIn } from '@/core/dialects/error-message';
import { appendText } from '@/core/dialects/parts';
import { asArray, asObject, asText, isObject, type JsonObject } from '@/core/json';
import { tryParseExactJson } from '@/core/json-text';

const STREAMED_FIELDS = ['text', 'thinking', 'partial_json', 'signature', 'content'];

function finishBlock({ partial_json, ...block }: JsonObject): JsonObject {
  const json = asText(partial_json);
  return json ? { ...block, input: tryParseExactJson(json) ?? json } : block;
}

/** Later counts replace earlier ones field by field; a null replaces nothing. */
function mergeUsage(earlier: unknown, later: JsonObject): JsonObject {
  return { ...asObject(earlier), ...Object.fromEntries(Object.entries(later).filter(([, count]) => count !== null)) };
}

export function foldMessagesStream(events: JsonObject[]): JsonObject {
  let message: JsonObject = {};
  const blocks = new Map<unknown, JsonObject>();
  for (const event of events) {
    const delta = asObject(event.delta);
    if (event.type === 'content_block_delta') {
      const block = blocks.get(event.index) ?? { type: 'thinking' in delta ? 'thinking' : 'text' };
      blocks.set(event.index, block);
      for (const field of STREAMED_FIELDS) appendText(block, field, delta[field]);
    } else if (event.type === 'content_block_start') {
      blocks.set(event.index, asObject(event.content_block));
    } else if (event.type === 'message_start') {
      message = asObject(event.message);
    } else if (event.type === 'message_delta') {
      message.stop_reason = delta.stop_reason ?? message.stop_reason;
      if (isObject(event.usage)) message.usage = mergeUsage(message.usage, event.usage);
    } else if (errorIn(event)) {
      message.error = event.error ?? event;
    }
  }
  return {
    ...message,
    type: 'message',
    content: asArray(message.content).concat([...blocks.values()].map(finishBlock)),
  };
}
