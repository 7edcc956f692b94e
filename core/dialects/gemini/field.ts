import type { JsonObject } from '@/core/json';

const snakeNames = new Map<string, string>();

/** Google's APIs take each field in camelCase or snake_case, and its Python SDK writes the latter. */
export function field(object: JsonObject, camelName: string): unknown {
  let snakeName = snakeNames.get(camelName);
  if (!snakeName) {
    snakeName = camelName.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    snakeNames.set(camelName, snakeName);
  }
  return object[camelName] ?? object[snakeName] ?? undefined;
}
