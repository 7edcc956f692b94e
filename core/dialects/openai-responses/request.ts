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
import { asArray, asObject, asText, type JsonObject } from '@/core/json';
import type { Message, ModelRequest, Part } from '@/core/records/capture';

/** Tools that the client runs, other than functions. */
const CLIENT_CALL = /^(local_shell|shell|apply_patch|computer)_call(_output)?$/;

function blockParts(block: JsonObject): Part[] {
  const text = block.text ?? block.refusal;
  return typeof text === 'string' ? textParts(text) : [otherPart(block)];
}

function isMessage(item: JsonObject): boolean {
  return item.type === 'message' || (item.type === undefined && item.role !== undefined);
}

/** Codex offers each MCP server as a namespace, which a call names apart from the tool. */
export function toolNameOf({ name, namespace }: JsonObject): string | null {
  const server = asText(namespace)?.replace(/_+$/, '');
  return server?.startsWith('mcp__') ? `${server}__${asText(name)?.replace(/^_+/, '')}` : asText(name);
}

/** The parts of an item of a request's input, or of a reply's output. */
export function itemParts(item: JsonObject): Part[] {
  if (isMessage(item)) return contentParts(item.content, blockParts);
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
      return [{ type: 'other', label: 'compaction', text: '' }];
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
