import type { z } from 'zod';
import { closestWord } from '@/core/closest-word';
import { asObject, isObject } from '@/core/json';
import { excerpt } from '@/core/text';

export interface Mistake {
  path: PropertyKey[];
  message: string;
  /** The type that the schema asks for, when the value has another. */
  expected?: string;
  /** For an unknown key, the one that was probably meant. */
  meant?: string;
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list (items that start with "- ")',
  object: 'keys with values',
  record: 'keys with values',
};

function describeValue(value: unknown): string {
  if (value === null) return 'nothing';
  if (Array.isArray(value)) return 'a list';
  if (isObject(value)) return 'keys with values';
  return typeof value === 'string' ? `"${excerpt(value, 40)}"` : String(value);
}

function notAnOption(value: unknown, options: readonly unknown[]): string {
  const known = options.filter((option) => option !== undefined).map(String);
  if (value === undefined) return `is missing. Use one of: ${known.join(', ')}`;
  const meant = closestWord(String(value), known);
  return `${describeValue(value)} is not known. ${meant ? `Did you mean "${meant}"?` : `Use one of: ${known.join(', ')}`}`;
}

/** Zod's finished issues drop their schema, so the keys that it knows are noted while it is at hand. */
const knownKeys = new WeakMap<object, string[]>();

/** Words zod's issues for someone who is editing a YAML file. A schema's own messages still come first. */
export function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type': {
      const wanted = TYPE_NAMES[issue.expected] ?? issue.expected;
      if (issue.input === undefined) return `is missing. Add it, as ${wanted}`;
      const quote = issue.expected === 'string' && typeof issue.input === 'object' && issue.input !== null;
      return `should be ${wanted}, but is ${describeValue(issue.input)}${quote ? '. Put the text in quotes' : ''}`;
    }
    case 'invalid_value':
      return notAnOption(issue.input, issue.values);
    case 'invalid_union':
      if (!Array.isArray(issue.options)) return `cannot be ${describeValue(issue.input)}`;
      return notAnOption(asObject(issue.input)[String(issue.discriminator)], issue.options);
    case 'unrecognized_keys':
      knownKeys.set(issue.keys, Object.keys(asObject(asObject(issue.inst).shape)));
      return undefined;
    case 'too_small':
      if (issue.origin !== 'number') return issue.minimum === 1 ? 'should not be empty' : undefined;
      return `should be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return issue.origin === 'number'
        ? `should be ${issue.inclusive ? 'at most' : 'under'} ${issue.maximum}`
        : undefined;
    default:
      return undefined;
  }
}

function unknownKey(path: PropertyKey[], key: string, known: string[]): Mistake {
  const meant = closestWord(key, known) ?? undefined;
  const fix = meant ? `Did you mean "${meant}"?` : `Check its indentation. The keys here are: ${known.join(', ')}`;
  return { path: [...path, key], message: `unknown key. ${fix}`, meant };
}

/** Of a union's forms, the one that the value comes nearest to. */
function nearestForm(forms: z.core.$ZodIssue[][]): z.core.$ZodIssue[] | undefined {
  const misfit = (issue: z.core.$ZodIssue): boolean => issue.code === 'invalid_type' && issue.path.length === 0;
  const isInside = (issue: z.core.$ZodIssue): boolean => issue.path.length > 0 || issue.code === 'unrecognized_keys';
  const fitting = forms.filter((issues) => !issues.some(misfit)).sort((a, b) => a.length - b.length);
  return fitting.find((issues) => issues.some(isInside)) ?? fitting[0] ?? forms[0];
}

export function mistakesOf(issues: readonly z.core.$ZodIssue[], parent: PropertyKey[] = []): Mistake[] {
  return issues.flatMap((issue): Mistake[] => {
    const path = [...parent, ...issue.path];
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => unknownKey(path, key, knownKeys.get(issue.keys) ?? []));
    }
    if (issue.code === 'invalid_key') return [{ path, message: issue.issues[0]?.message ?? issue.message }];
    const form = issue.code === 'invalid_union' ? nearestForm(issue.errors) : undefined;
    if (form) return mistakesOf(form, path);
    return [{ path, message: issue.message, expected: issue.code === 'invalid_type' ? issue.expected : undefined }];
  });
}
