import { domainToASCII } from 'node:url';
import { Ajv, type Format, type Options, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { LRUCache } from 'lru-cache';
import { closestWord } from '@/core/closest-word';
import { messageOf } from '@/core/errors';
import type { JsonObject } from '@/core/json';
import { compilePattern } from './compile-pattern';

function fits(name: 'email' | 'hostname' | 'uri' | 'uri-reference', text: string): boolean {
  const format = fullFormats[name] as RegExp | ((text: string) => boolean);
  return format instanceof RegExp ? format.test(text) : format(text);
}

/** An internationalised form fits where its ASCII form would, with a letter for each other character. */
const inAscii = (text: string, letter: string): string => text.replace(/[\u00a0-\uffff]/g, letter);

/** The library's formats, and the standard's four that it lacks. */
const FORMATS: Record<string, Format> = {
  ...fullFormats,
  // The library's own pattern for this one can backtrack for minutes.
  url: (text) => /^(?:https?|ftp):\/\/\S+$/i.test(text) && URL.canParse(text),
  iri: (text) => fits('uri', inAscii(text, '%41')),
  'iri-reference': (text) => fits('uri-reference', inAscii(text, '%41')),
  'idn-email': (text) => fits('email', inAscii(text, 'a')),
  'idn-hostname': (text) => text.length <= 253 && fits('hostname', domainToASCII(text)),
};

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
  formats: FORMATS,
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

/** JSON Schema lets a schema name formats of its own, which check nothing. A misspelt one is a mistake. */
function compileWithOwnFormats(ajv: Ajv, schema: JsonObject): ValidateFunction {
  try {
    return ajv.compile(schema);
  } catch (error) {
    const format = /^unknown format "(.+)" ignored/.exec(messageOf(error))?.[1];
    if (format === undefined || ajv.formats[format]) throw error;
    const meant = closestWord(format, Object.keys(FORMATS));
    if (meant && Math.abs(meant.length - format.length) <= 1)
      throw new Error(`the format "${format}" is not known. Did you mean "${meant}"?`);
    ajv.removeSchema(schema);
    return compileWithOwnFormats(ajv.addFormat(format, true), schema);
  } finally {
    ajv.removeSchema(schema);
  }
}

function compile({ $schema, $async: _, ...schema }: JsonObject): Validator {
  const ajv = String($schema).includes('draft-0') ? draft7 : draft2020;
  const validate = compileWithOwnFormats(ajv, schema);
  return (value: unknown): string | null =>
    validate(value) ? null : ajv.errorsText(validate.errors, { dataVar: 'response' });
}
