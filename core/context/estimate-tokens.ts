import type { ModelRequest, Part, ToolDefinition } from '@/core/capture/capture';
import { isMedia, jsonText } from '@/core/dialects/parts';
import { asObject } from '@/core/json';

/** Bytes rather than characters, which keeps the guess fair for scripts that take a token or so a character. */
const BYTES_PER_TOKEN = 4;
/** About what providers charge for a mid-sized image. */
const MEDIA_TOKENS = 800;
const MESSAGE_FRAME_TOKENS = 4;

export function textTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export function partTokens(part: Part): number {
  if (part.type === 'tool_call') return textTokens(part.name) + textTokens(jsonText(part.arguments));
  return part.text === '' && isMedia(part) ? MEDIA_TOKENS : textTokens(part.text);
}

export function partsTokens(parts: Part[]): number {
  return parts.reduce((sum, part) => sum + partTokens(part), 0);
}

/** A deferred tool is not in the prompt until the model loads it. */
export function toolTokens({ definition }: ToolDefinition): number {
  return asObject(definition).defer_loading === true ? 0 : textTokens(jsonText(definition));
}

export function requestTokens({ messages, tools }: ModelRequest): number {
  const schemas = tools.reduce((sum, tool) => sum + toolTokens(tool), 0);
  return messages.reduce((sum, message) => sum + MESSAGE_FRAME_TOKENS + partsTokens(message.parts), schemas);
}
