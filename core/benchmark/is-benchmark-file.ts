import { asObject, tryParseJson } from '@/core/json';

export const EVALS_FILE = 'evals.json';

/**
 * Whether a file in a skill's folder is one of its tests, which neither the version nor the model may see.
 * YAML goes by its top-level keys, so that a benchmark with a mistake in it is still kept out.
 */
export function isBenchmarkFile(name: string, content: Uint8Array): boolean {
  if (name === EVALS_FILE) return true;
  if (!/\.(ya?ml|json)$/i.test(name)) return false;
  const text = new TextDecoder().decode(content);
  const json = asObject(tryParseJson(text));
  const has = (key: string): boolean => key in json || new RegExp(`^["']?${key}["']? *:`, 'm').test(text);
  return has('prompts') && ['model', 'models', 'skills'].some(has);
}
