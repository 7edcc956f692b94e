import {
  contentParts,
  messageFrom,
  otherPart,
  textParts,
  toolCallPart,
  toolDefinitions,
  toolResultPart,
  visibleText,
} from '@/core/dialects/parts';
import { asArray, asObject, asText, isObject, type JsonObject } from '@/core/json';
import type { Message, ModelRequest, Part } from '@/core/records/capture';

/** Mistral nests the text of its thinking in blocks of its own. */
function thinkingText(thinking: unknown): string {
  return visibleText(contentParts(thinking, (block) => textParts(block.text)));
}

function blockParts(block: JsonObject): Part[] {
  if (block.type === 'thinking') return textParts(thinkingText(block.thinking), 'reasoning');
  const text = block.text ?? block.refusal;
  return typeof text === 'string' ? textParts(text) : [otherPart(block)];
}

function callPart(call: JsonObject): Part {
  const called = asObject(call.function ?? call.custom ?? call);
  return toolCallPart(call.id, called.name, called.arguments ?? called.input ?? called.args);
}

/** Whether a message of either OpenAI dialect holds a refusal, as a field or as a block. */
export function hasRefusal({ refusal, content }: JsonObject): boolean {
  return asText(refusal) !== null || asArray(content).some((block) => asObject(block).type === 'refusal');
}

/** The parts of a message in a request, or of a reply's. */
export function chatParts(message: JsonObject): Part[] {
  // Snowflake sends a blank `function_call` with every reply.
  const calls = asObject(message.function_call).name ? [message.function_call] : [];
  return [
    ...textParts(
      asText(message.reasoning_content) ?? asText(message.reasoning) ?? thinkingText(message.reasoning_details),
      'reasoning',
    ),
    ...contentParts(message.content, blockParts),
    ...textParts(message.refusal),
    ...textParts(asObject(message.audio).transcript),
    ...asArray(message.tool_calls).concat(calls).filter(isObject).map(callPart),
  ];
}

function readMessage(message: JsonObject): Message {
  if (message.role !== 'tool' && message.role !== 'function') return messageFrom(message.role, chatParts(message));
  const flag = message.is_error ?? message.isError ?? (asText(message.error) ? true : message.error);
  const content = message.content ?? asText(message.error);
  return { role: 'tool', parts: [toolResultPart(message.tool_call_id ?? message.id, message.name, content, flag)] };
}

export function readChatRequest(body: JsonObject): ModelRequest {
  // Legacy completions have a prompt, and embeddings an input.
  const prompt = contentParts(body.prompt ?? body.input, blockParts);
  return {
    model: asText(body.model),
    messages:
      prompt.length > 0 && !body.messages
        ? [messageFrom('user', prompt)]
        : asArray(body.messages).filter(isObject).map(readMessage),
    tools: toolDefinitions(body.tools ?? body.functions),
    previous_response_id: null,
  };
}
