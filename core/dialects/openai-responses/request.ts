import type { Message, ModelRequest, Part } from '@/core/capture/capture';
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

/** Tools that the client runs, other than functions. */
const CLIENT_CALL = /^(local_shell|shell|apply_patch|computer)_call(_output)?$/;

function blockParts(block: JsonObject): Part[] {
  const text = block.text ?? block.refusal;
  return typeof text === 'string' ? textParts(text) : [otherPart(block)];
}

function isMessage(item: JsonObject): boolean {
  return item.type === 'message' || (item.type === undefined && item.role !== undefined);
}

/** The parts of an item of a request's input, or of a reply's output. */
export function itemParts(item: JsonObject): Part[] {
  if (isMessage(item)) return contentParts(item.content, blockParts);
  switch (item.type) {
    case 'function_call':
      return [toolCallPart(item.call_id ?? item.id, item.name, item.arguments)];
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
  return { role: parts[0]?.type === 'tool_result' ? 'tool' : 'assistant', parts };
}

export function readResponsesRequest(body: JsonObject): ModelRequest {
  const messages = systemMessages(textParts(body.instructions));
  for (const item of typeof body.input === 'string' ? [body.input] : asArray(body.input)) {
    const message = typeof item === 'string' ? messageFrom('user', textParts(item)) : itemMessage(asObject(item));
    const last = messages.at(-1);
    // One turn of the model comes back as several items.
    if (message.role !== 'assistant' || last?.role !== 'assistant') messages.push(message);
    else for (const part of message.parts) last.parts.push(part);
  }
  return {
    model: asText(body.model),
    messages,
    tools: toolDefinitions(body.tools),
    previous_response_id: asText(body.previous_response_id),
  };
}
