import { errorIn } from '@/core/dialects/error-message';
import { appendText } from '@/core/dialects/parts';
import { asArray, asObject, isObject, type JsonObject } from '@/core/json';

/** For each kind of delta: the item that it implies, and the field (or the list of blocks) that it adds to. */
const DELTAS = new Map<unknown, { item: string; field: string; block?: string }>([
  ['response.output_text.delta', { item: 'message', field: 'content', block: 'output_text' }],
  ['response.refusal.delta', { item: 'message', field: 'content', block: 'refusal' }],
  ['response.reasoning_text.delta', { item: 'reasoning', field: 'content', block: 'reasoning_text' }],
  ['response.reasoning_summary_text.delta', { item: 'reasoning', field: 'summary', block: 'summary_text' }],
  ['response.function_call_arguments.delta', { item: 'function_call', field: 'arguments' }],
  ['response.mcp_call_arguments.delta', { item: 'mcp_call', field: 'arguments' }],
  ['response.custom_tool_call_input.delta', { item: 'custom_tool_call', field: 'input' }],
  ['response.code_interpreter_call_code.delta', { item: 'code_interpreter_call', field: 'code' }],
]);

function lastBlock(item: JsonObject, field: string, type: string): JsonObject {
  const last = asArray(item[field]).at(-1);
  if (isObject(last)) return last;
  const block = { type, text: '' };
  item[field] = [block];
  return block;
}

export function foldResponsesStream(events: JsonObject[]): JsonObject {
  let response: JsonObject = {};
  let error: unknown;
  const items = new Map<unknown, JsonObject>();
  for (const event of events) {
    const delta = DELTAS.get(event.type);
    const key = event.output_index ?? event.item_id ?? asObject(event.item).id;
    if (delta) {
      const item = items.get(key) ?? { type: delta.item };
      items.set(key, item);
      if (delta.block) appendText(lastBlock(item, delta.field, delta.block), 'text', event.delta);
      else appendText(item, delta.field, event.delta);
    } else if (isObject(event.response)) response = { ...response, ...event.response };
    else if (isObject(event.item)) items.set(key, event.item);
    else if (errorIn(event)) error = event.error ?? event;
  }
  // The final event repeats the whole output, but a stream may break off before it, and Codex's backend leaves it empty.
  const final = asArray(response.output);
  const output = final.length > 0 && final.length >= items.size ? final : [...items.values()];
  return { object: 'response', ...response, output, error: response.error ?? error };
}
