import { asArray, asObject, asText, isObject, type JsonObject } from '@/core/json';
import { tryParseExactJson } from '@/core/json-text';
import type { InnerCall, ModelReply, ModelRequest, Part, ToolDefinition, Usage } from '@/core/records/capture';
import { addUsage, asCount, usageFrom } from '@/core/records/usage';
import { errorIn } from './error-message';
import { reportedCost } from './openai-usage';
import {
  appendText,
  blockMessages,
  contentParts,
  labelPart,
  otherPart,
  textParts,
  toolCallPart,
  toolDefinitions,
  toolResultPart,
} from './parts';

function blockParts(block: JsonObject): Part[] {
  switch (block.type) {
    case 'text':
      return textParts(block.text);
    case 'thinking':
      return textParts(block.thinking, 'reasoning');
    case 'redacted_thinking':
      return [labelPart('redacted_thinking')];
    case 'tool_use':
      return [toolCallPart(block.id, block.name, block.input)];
    case 'tool_result': {
      const noBlocks = Array.isArray(block.content) && block.content.length === 0;
      return [toolResultPart(block.tool_use_id, null, noBlocks ? '' : block.content, block.is_error)];
    }
    default:
      return [otherPart(block)];
  }
}

/** A search's result refers to the deferred tools that it found, and their definitions then enter the prompt. */
function readTools({ tools, messages }: JsonObject): ToolDefinition[] {
  const definitions = toolDefinitions(tools);
  if (!definitions.some(({ definition }) => asObject(definition).defer_loading)) return definitions;
  const contentOf = (block: unknown): unknown[] => {
    const { content } = asObject(block);
    return asArray(asObject(content).tool_references ?? content);
  };
  const inResults = asArray(messages).flatMap(contentOf).flatMap(contentOf);
  const loaded = new Set(inResults.map((block) => asObject(block).tool_name));
  return definitions.map((tool) => (loaded.has(tool.name) ? { ...tool, loaded: true } : tool));
}

export function readMessagesRequest(body: JsonObject): ModelRequest {
  return {
    model: asText(body.model),
    messages: blockMessages(body, blockParts),
    tools: readTools(body),
    previous_response_id: null,
  };
}

/** Anthropic's `input_tokens` is only the part of the prompt that the cache had nothing to do with. */
export function readMessagesUsage(usage: JsonObject): Usage | null {
  const uncached = asCount(usage.input_tokens);
  const output = asCount(usage.output_tokens);
  if (uncached === null && output === null) return null;
  const read = asCount(usage.cache_read_input_tokens) ?? 0;
  const lifetimes = asObject(usage.cache_creation);
  const forHour = asCount(lifetimes.ephemeral_1h_input_tokens) ?? 0;
  const written =
    asCount(usage.cache_creation_input_tokens) ?? forHour + (asCount(lifetimes.ephemeral_5m_input_tokens) ?? 0);
  const reasoning = asCount(asObject(usage.output_tokens_details).thinking_tokens) ?? 0;
  return usageFrom({ input: (uncached ?? 0) + read + written, read, written, forHour, output: output ?? 0, reasoning });
}

/** The iterations that are billed although the top-level counts leave them out. */
export function innerCalls(usage: JsonObject): InnerCall[] {
  return asArray(usage.iterations).flatMap((item) => {
    const iteration = asObject(item);
    const omitted = iteration.type === 'compaction' || iteration.type === 'advisor_message';
    const counts = omitted ? readMessagesUsage(iteration) : null;
    return counts ? [{ model: asText(iteration.model), usage: counts }] : [];
  });
}

export function readMessagesReply(body: JsonObject): ModelReply {
  const reported = asObject(body.usage);
  const usage = readMessagesUsage(reported);
  const inner = innerCalls(reported);
  return {
    id: asText(body.id),
    model: asText(body.model),
    created: null,
    parts: contentParts(body.content, blockParts),
    usage: usage && inner.reduce((sum, call) => addUsage(sum, call.usage), usage),
    inner_calls: inner,
    cost_usd: reportedCost(reported),
    error: errorIn(body),
    stop_reason: asText(body.stop_reason),
    pending: false,
  };
}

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
