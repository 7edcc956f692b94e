import type { JsonObject } from '@/core/json';

/** The list that attributes such as `PREFIX.0.role` and `PREFIX.1.role` spell out; each item keeps its dotted keys. */
export function indexedAttributes(attributes: JsonObject, prefix: string): JsonObject[] {
  const items = new Map<number, [string, unknown][]>();
  for (const [key, value] of Object.entries(attributes)) {
    const match = key.startsWith(prefix) ? /^\.(\d+)\.(.+)$/.exec(key.slice(prefix.length)) : null;
    if (!match?.[2]) continue;
    const item = items.get(Number(match[1])) ?? [];
    item.push([match[2], value]);
    items.set(Number(match[1]), item);
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => Object.fromEntries(item));
}
