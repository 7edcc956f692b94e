import { asObject } from '@/core/json';

const snakeNames = new Map<string, string>();

/** Protobuf's JSON, as of Google's APIs and of OTLP, allows a field's name in camelCase or snake_case. */
export function field(holder: unknown, camelName: string): unknown {
  const object = asObject(holder);
  let snakeName = snakeNames.get(camelName);
  if (!snakeName) {
    snakeName = camelName.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    snakeNames.set(camelName, snakeName);
  }
  return object[camelName] ?? object[snakeName] ?? undefined;
}
