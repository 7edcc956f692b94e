import { isDeepStrictEqual } from 'node:util';
import { isObject, tryParseJson } from '@/core/json';

/** Servers send the same data twice for older clients, and wrap what is no object in one key, as `{result: …}`. */
function repeats(structured: unknown, content: unknown[], texts: string[]): boolean {
  if (texts.every((text) => text === '')) return false;
  const values = isObject(structured) ? Object.values(structured) : [structured];
  const parsed = texts.map(tryParseJson);
  const forms = [...texts, ...parsed, texts, parsed, content];
  const isSent = (data: unknown): boolean => forms.some((form) => isDeepStrictEqual(form, data));
  const wrapsResult =
    isObject(structured) && values.length === 1 && ('result' in structured || 'content' in structured);
  return values.length === 0 || isSent(structured) || (wrapsResult && isSent(values[0]));
}

/** An MCP result as text: the `texts` of its content's blocks, then its structured content unless that says the same again. */
export function withStructuredContent(texts: string[], content: unknown[], structured: unknown): string {
  if (structured === undefined || structured === null || repeats(structured, content, texts)) return texts.join('\n');
  return [...texts.filter((text) => text !== ''), JSON.stringify(structured)].join('\n');
}
