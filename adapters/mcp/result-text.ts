import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import { withStructuredContent } from '@/core/clients/structured-content';

/** A result as the model reads it. Media is named and not sent: as base64 it would cost tokens and say nothing. */
export function resultText({ content, structuredContent }: CallToolResult): string {
  return withStructuredContent(content.map(blockText), content, structuredContent);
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
