import { asObject } from '@/core/json';
import type { ModelRequest, Part, ToolDefinition } from '@/core/records/capture';
import { isMedia, jsonText } from './parts';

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

/** Long words and text outside ASCII take several tokens, while spaces and punctuation may take next to none. */
const WORD = /[A-Za-z\d]{1,12}|[^\0-\x7f]{1,3}/g;
const MOST_WORDS_PER_TOKEN = 2;

function textsOf(part: Part): string[] {
  if (part.type !== 'tool_call') return [part.text];
  const values = typeof part.arguments === 'string' ? [part.arguments] : Object.values(asObject(part.arguments));
  return values.map((value) => (typeof value === 'object' ? jsonText(value) : String(value)));
}

/** Whether no tokenizer could have written these parts in so few tokens. */
export function cannotFit(parts: Part[], tokens: number): boolean {
  const texts = parts.flatMap(textsOf);
  // Real replies come to under five characters a token, which spares nearly all of them the count.
  if (texts.reduce((length, text) => length + text.length, 0) <= 5 * tokens) return false;
  let room = MOST_WORDS_PER_TOKEN * tokens;
  for (const text of texts) {
    WORD.lastIndex = 0;
    while (WORD.test(text)) if (--room < 0) return true;
  }
  return false;
}

/** A deferred tool is not in the prompt until the model loads it. */
export function toolTokens({ definition, loaded }: ToolDefinition): number {
  return asObject(definition).defer_loading === true && !loaded ? 0 : textTokens(jsonText(definition));
}

export function requestTokens({ messages, tools }: ModelRequest): number {
  const schemas = tools.reduce((sum, tool) => sum + toolTokens(tool), 0);
  return messages.reduce((sum, message) => sum + MESSAGE_FRAME_TOKENS + partsTokens(message.parts), schemas);
}
