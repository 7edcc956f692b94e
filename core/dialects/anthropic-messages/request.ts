import {
  contentParts,
  messageFrom,
  otherPart,
  systemMessages,
  textParts,
  toolCallPart,
  toolDefinitions,
  toolResultPart,
} from '@/core/dialects/parts';
import { asArray, asObject, asText, isObject, type JsonObject } from '@/core/json';
import type { ModelRequest, Part, ToolDefinition } from '@/core/records/capture';

export function blockParts(block: JsonObject): Part[] {
  switch (block.type) {
    case 'text':
      return textParts(block.text);
    case 'thinking':
      return textParts(block.thinking, 'reasoning');
    case 'redacted_thinking':
      return [{ type: 'other', label: 'redacted_thinking', text: '' }];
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
  const messages = asArray(body.messages)
    .filter(isObject)
    .map((message) => messageFrom(message.role, contentParts(message.content, blockParts)));
  return {
    model: asText(body.model),
    messages: systemMessages(contentParts(body.system, blockParts)).concat(messages),
    tools: readTools(body),
    previous_response_id: null,
  };
}
