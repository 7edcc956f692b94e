import { LRUCache } from 'lru-cache';
import { nestsTooDeep } from '@/core/dialects/nesting';
import { isObject, tryParseJson } from '@/core/json';
import { excerpt } from '@/core/text';

export const LARGE_RESULT_TOKENS = 2500;

export interface Field {
  path: string;
  share: number;
}

const DEEPEST = 5;
const KEPT = 8;

/** The fields of a JSON result that take up most of it, each with its share. List items count as one: `items[].body`. */
function heaviestFields(result: string): Field[] {
  // Tools put a status line or a sentence before their JSON.
  const parsed = tryParseJson(result) ?? tryParseJson(result.slice(Math.max(result.search(/^[[{]/m), 0)));
  if (typeof parsed !== 'object' || nestsTooDeep(parsed)) return [];
  const sizes = new Map<string, number>();
  const weigh = (value: unknown, path: string, depth: number, keyLength: number): void => {
    // An MCP result carries its JSON as the text of a content block.
    const inner = typeof value === 'string' && /^[[{]/.test(value) ? (tryParseJson(value) ?? value) : value;
    if (depth < DEEPEST && Array.isArray(inner)) for (const item of inner) weigh(item, `${path}[]`, depth + 1, 0);
    else if (depth < DEEPEST && isObject(inner)) {
      for (const key of Object.keys(inner)) weigh(inner[key], path ? `${path}.${key}` : key, depth + 1, key.length + 4);
    } else sizes.set(path, (sizes.get(path) ?? 0) + keyLength + JSON.stringify(value).length);
  };
  weigh(parsed, '', 0, 0);
  return [...sizes]
    .sort((a, b) => b[1] - a[1])
    .slice(0, KEPT)
    .map(([path, size]) => ({ path: excerpt(path, 100), share: size / result.length }));
}

const fieldLists = new LRUCache<string, Field[]>({
  max: 200,
  maxSize: 8e6,
  sizeCalculation: (_, text) => text.length,
});

/** The same for a result of this size, if it is a large one. */
export function fieldsOf(text: string, tokens: number): Field[] {
  if (tokens < LARGE_RESULT_TOKENS) return [];
  const fields = fieldLists.get(text) ?? heaviestFields(text);
  fieldLists.set(text, fields);
  return fields;
}
