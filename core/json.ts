export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// Providers and logs send any shape at all, so readers take what fits and pass over the rest.

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function objectsIn(list: unknown): JsonObject[] {
  return asArray(list).filter(isObject);
}

/** A string with something in it, else null. */
export function asText(value: unknown): string | null {
  return typeof value === 'string' && value !== '' ? value : null;
}

export function asNumber(value: unknown): number | null {
  return typeof value === 'number' && Number.isFinite(value) ? value : null;
}

/** The parsed value, or undefined if the text is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Without the keys whose value is unset, false, or an empty text, list or object. */
export function withoutEmpty(fields: JsonObject): JsonObject {
  const isFilled = (value: unknown): boolean =>
    Boolean(value && (typeof value !== 'object' || Object.keys(value).length));
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isFilled(value)));
}
