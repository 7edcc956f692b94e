import { Ajv, type Options } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { LRUCache } from 'lru-cache';
import type { JsonObject } from '@/core/json';
import { compilePattern } from './compile-pattern';

/** What is wrong with a value, or null if it fits. */
type Validator = (value: unknown) => string | null;

/** Ajv tells patterns apart by their `toString`. */
function linearPattern(pattern: string): { test(text: string): boolean; toString(): string } {
  const regex = compilePattern(pattern, true);
  return { test: (text: string): boolean => regex.matcher(text).find(), toString: (): string => pattern };
}

const OPTIONS: Options = {
  // A misspelt keyword would let everything pass, so `strictSchema` stays on.
  strictTypes: false,
  strictTuples: false,
  allowMatchingProperties: true,
  validateFormats: false,
  addUsedSchema: false,
  logger: false,
  code: { regExp: Object.assign(linearPattern, { code: 'linearPattern' }) },
};

const draft7 = new Ajv(OPTIONS);
const draft2020 = new Ajv2020(OPTIONS);
const compiled = new LRUCache<string, Validator>({ max: 1000 });

/** Throws on a schema that is not valid. */
export function compileJsonSchema(schema: JsonObject): Validator {
  const key = JSON.stringify(schema);
  const validator = compiled.get(key) ?? compile(schema);
  compiled.set(key, validator);
  return validator;
}

function compile({ $schema, $async: _, ...schema }: JsonObject): Validator {
  const ajv = String($schema).includes('draft-0') ? draft7 : draft2020;
  const validate = ajv.compile(schema);
  ajv.removeSchema(schema);
  return (value: unknown): string | null =>
    validate(value) ? null : ajv.errorsText(validate.errors, { dataVar: 'response' });
}
