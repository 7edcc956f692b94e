import { asArray, asObject, asText, isObject, type JsonObject, objectsIn } from '@/core/json';
import { tryParseExactJson } from '@/core/json-text';
import type { Message, Part, ToolDefinition } from '@/core/records/capture';
import { nestsTooDeep } from './nesting';

const MEDIA = /^(?:input_|output_)?(image|audio|video|file|document)(?:_url)?$/;
const MEDIA_LABELS = new Set(['image', 'audio', 'video', 'file', 'document']);

export function jsonText(value: unknown): string {
  if (typeof value === 'string') return value;
  return nestsTooDeep(value) ? '[nested too deeply]' : (JSON.stringify(value) ?? '');
}

export function textParts(text: unknown, type: 'text' | 'reasoning' = 'text'): Part[] {
  return typeof text === 'string' && text !== '' ? [{ type, text }] : [];
}

export function isMedia(part: Part): boolean {
  return part.type === 'other' && MEDIA_LABELS.has(part.label);
}

function mediaLabel(block: JsonObject): string | undefined {
  return MEDIA.exec(asText(block.type) ?? '')?.[1];
}

/** A block that no dialect reads. Media keeps its label alone, since the size of its base64 says nothing. */
export function otherPart(block: JsonObject): Part {
  const media = mediaLabel(block);
  if (media)
    return {
      type: 'other',
      label: media,
      text: asText(asObject(block.source).type === 'text' && asObject(block.source).data) ?? '',
    };
  return { type: 'other', label: asText(block.type) ?? 'unknown', text: jsonText(block) };
}

/** Arguments that are not valid JSON stay as the text that the model wrote; none at all mean `{}`. */
export function toolCallPart(id: unknown, name: unknown, input: unknown): Part {
  const parsed =
    typeof input === 'string' ? (input.trim() === '' ? {} : (tryParseExactJson(input) ?? input)) : (input ?? {});
  return {
    type: 'tool_call',
    id: asText(id),
    name: asText(name) ?? 'unknown',
    arguments: nestsTooDeep(parsed) ? jsonText(input) : parsed,
  };
}

function blockText(block: unknown): string | null {
  if (!isObject(block)) return null;
  if (typeof block.text === 'string' && asText(block.type)?.endsWith('text')) return block.text;
  const media = mediaLabel(block);
  // A directory listing has entries of type `file` too.
  return media && (block.source ?? block.data ?? block.image_url ?? block.file_data ?? block.file_id)
    ? `[${media}]`
    : null;
}

/** A tool's result as text, be it a string, content blocks or any other JSON. */
export function contentText(content: unknown): string {
  if (!Array.isArray(content)) return jsonText(content ?? '');
  const texts = content.map(blockText);
  if (texts.every((text) => text === null)) return jsonText(content);
  return texts.map((text, index) => text ?? jsonText(content[index])).join('\n');
}

export function toolResultPart(id: unknown, name: unknown, content: unknown, flag?: unknown): Part {
  return {
    type: 'tool_result',
    id: asText(id),
    name: asText(name),
    text: contentText(content),
    is_error: typeof flag === 'boolean' ? flag : null,
  };
}

/** Content that is a string, or a list of strings and blocks. */
export function contentParts(content: unknown, readBlock: (block: JsonObject) => Part[]): Part[] {
  if (typeof content === 'string') return textParts(content);
  const blocks = isObject(content) ? [content] : asArray(content);
  return blocks.flatMap((block) => (isObject(block) ? readBlock(block) : textParts(block)));
}

export function messageFrom(role: unknown, parts: Part[]): Message {
  if (role === 'system' || role === 'developer') return { role: 'system', parts };
  if (role === 'assistant' || role === 'model') return { role: 'assistant', parts };
  const onlyResults = parts.length > 0 && parts.every((part) => part.type === 'tool_result');
  return { role: onlyResults ? 'tool' : 'user', parts };
}

export function systemMessages(parts: Part[]): Message[] {
  return parts.length > 0 ? [{ role: 'system', parts }] : [];
}

/** A provider's own tools have a type and no name. */
export function toolDefinitions(tools: unknown): ToolDefinition[] {
  return objectsIn(tools).map((tool) => ({
    name:
      asText(asObject(tool.function ?? tool.custom).name ?? tool.name ?? tool.server_label ?? tool.type) ?? 'unknown',
    definition: tool,
  }));
}

export function visibleText(parts: Part[]): string {
  return parts.reduce((text, part) => (part.type === 'text' ? text + part.text : text), '');
}

/** Appends a streamed fragment to the text at `key`. */
export function appendText(target: JsonObject, key: string, fragment: unknown): void {
  if (typeof fragment === 'string') target[key] = (asText(target[key]) ?? '') + fragment;
}

/** Content that is shown by its label alone, such as an embedding. */
export function labelPart(label: string): Part {
  return { type: 'other', label, text: '' };
}

/** The `messages` of a request whose content is a list of blocks, after its `system` text. */
export function blockMessages({ system, messages }: JsonObject, readBlock: (block: JsonObject) => Part[]): Message[] {
  const turns = objectsIn(messages).map(({ role, content }) => messageFrom(role, contentParts(content, readBlock)));
  return systemMessages(contentParts(system, readBlock)).concat(turns);
}

/** Of the alternatives that a reply offers, the one with index 0. */
export function firstChoice(choices: unknown): JsonObject {
  const all = objectsIn(choices);
  return all.find(({ index }) => !index) ?? all[0] ?? {};
}
