import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import { tryParseJson } from '@/core/json';

/**
 * A result as the model reads it: its content, then its structured content unless that says the same again. Media is
 * named and not sent: as base64 it would cost tokens and say nothing.
 */
export function resultText({ content, structuredContent }: CallToolResult): string {
  const texts = content.map(blockText);
  if (structuredContent === undefined || repeats(structuredContent, content, texts)) return texts.join('\n');
  return [...texts.filter((text) => text !== ''), JSON.stringify(structuredContent)].join('\n');
}

/** Servers send the same data twice for older clients, and wrap what is no object in one key, as `{result: …}`. */
function repeats(structured: object, content: ContentBlock[], texts: string[]): boolean {
  if (texts.every((text) => text === '')) return false;
  const values = Object.values(structured);
  const parsed = texts.map(tryParseJson);
  const forms = [...texts, ...parsed, texts, parsed, content];
  const isSent = (data: unknown): boolean => forms.some((form) => isDeepStrictEqual(form, data));
  const wrapsResult = values.length === 1 && ('result' in structured || 'content' in structured);
  return values.length === 0 || isSent(structured) || (wrapsResult && isSent(values[0]));
}

function blockText(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource':
      return 'text' in block.resource ? block.resource.text : `[binary resource: ${block.resource.uri}]`;
    case 'resource_link':
      return `[resource: ${block.name} at ${block.uri}]`;
    default:
      return `[${block.type}: ${block.mimeType}]`;
  }
}
