import { asArray, asObject, asText, isObject, type JsonObject, objectsIn } from '@/core/json';
import type { Message, ModelReply, ModelRequest, Part } from '@/core/records/capture';
import { errorIn } from './error-message';
import { hasRefusal, openAiBlockParts } from './openai-chat';
import { readOpenAiUsage, reportedCost } from './openai-usage';
import {
  appendText,
  contentParts,
  labelPart,
  messageFrom,
  otherPart,
  systemMessages,
  textParts,
  toolCallPart,
  toolDefinitions,
  toolResultPart,
} from './parts';
import { timeOf } from './time';

/** Tools that the client runs, other than functions. */
const CLIENT_CALL = /^(local_shell|shell|apply_patch|computer)_call(_output)?$/;

function isMessage(item: JsonObject): boolean {
  return item.type === 'message' || (item.type === undefined && item.role !== undefined);
}

/** Codex offers each MCP server as a namespace, which a call names apart from the tool. */
export function toolNameOf({ name, namespace }: JsonObject): string | null {
  const server = asText(namespace)?.replace(/_+$/, '');
  return server?.startsWith('mcp__') ? `${server}__${asText(name)?.replace(/^_+/, '')}` : asText(name);
}

/** The parts of an item of a request's input, or of a reply's output. */
function itemParts(item: JsonObject): Part[] {
  if (isMessage(item)) return contentParts(item.content, openAiBlockParts);
  switch (item.type) {
    case 'function_call':
      return [toolCallPart(item.call_id ?? item.id, toolNameOf(item), item.arguments)];
    case 'custom_tool_call':
      return [toolCallPart(item.call_id ?? item.id, item.name, item.input)];
    case 'function_call_output':
    case 'custom_tool_call_output':
      return [toolResultPart(item.call_id, item.name, item.output)];
    case 'reasoning':
      return asArray(item.summary)
        .concat(asArray(item.content))
        .flatMap((block) => textParts(asObject(block).text, 'reasoning'));
    case 'image_generation_call':
      return [otherPart({ type: 'image' })];
    case 'compaction':
      return [labelPart('compaction')];
  }
  const [, tool, output] = CLIENT_CALL.exec(asText(item.type) ?? '') ?? [];
  if (!output) return [otherPart(item)];
  return [toolResultPart(item.call_id, tool, tool === 'computer' ? '[image]' : item.output)];
}

function itemMessage(item: JsonObject): Message {
  const parts = itemParts(item);
  if (isMessage(item)) return messageFrom(item.role, parts);
  // What one of Codex's agents tells another is no part of the model's turn.
  if (item.type === 'agent_message') return { role: 'user', parts };
  return { role: parts[0]?.type === 'tool_result' ? 'tool' : 'assistant', parts };
}

/** `functions` is the namespace of the tools that have none. */
function withoutDefaultNamespace(tool: unknown): unknown[] {
  const { type, name, tools } = asObject(tool);
  return type === 'namespace' && name === 'functions' ? asArray(tools) : [tool];
}

export function readResponsesRequest(body: JsonObject): ModelRequest {
  const messages = systemMessages(textParts(body.instructions));
  const tools = [...asArray(body.tools)];
  for (const item of typeof body.input === 'string' ? [body.input] : asArray(body.input)) {
    if (asObject(item).type === 'additional_tools') {
      for (const tool of asArray(asObject(item).tools)) tools.push(tool);
      continue;
    }
    const message = typeof item === 'string' ? messageFrom('user', textParts(item)) : itemMessage(asObject(item));
    const last = messages.at(-1);
    // One turn of the model comes back as several items.
    if (message.role !== 'assistant' || last?.role !== 'assistant') messages.push(message);
    else for (const part of message.parts) last.parts.push(part);
  }
  return {
    model: asText(body.model),
    messages,
    tools: toolDefinitions(tools.flatMap(withoutDefaultNamespace)),
    previous_response_id: asText(body.previous_response_id),
  };
}

export function readResponsesReply(body: JsonObject): ModelReply {
  const running = body.status === 'in_progress';
  // A stream that broke off is left in progress too, but nothing more will come of it.
  const pending = body.status === 'queued' || (running && body.background === true);
  const usage = pending ? {} : asObject(body.usage);
  const items = objectsIn(body.output);
  return {
    id: asText(body.id),
    model: asText(body.model),
    created: timeOf(body.created_at),
    // A compacted conversation hands the user's own messages back.
    parts: items.filter(({ role }) => role === undefined || role === 'assistant').flatMap(itemParts),
    usage: readOpenAiUsage(usage),
    cost_usd: reportedCost(usage),
    error: errorIn(body) ?? (body.status === 'failed' ? 'The response failed' : null),
    stop_reason: pending || running ? null : asText(asObject(body.incomplete_details).reason ?? body.status),
    ...(items.some(hasRefusal) && { refused: true }),
    pending,
  };
}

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
