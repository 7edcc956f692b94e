import { z } from 'zod';
import { SkillgaugeError } from '@/core/errors';
import type { JsonObject } from '@/core/json';
import { excerpt } from '@/core/text';
import { type Mistake, mistakesOf, wordIssue } from './mistakes';
import { parseYaml } from './parse-yaml';
import { lineAt, mapSource, type Place, placeOf } from './source-map';

const MISTAKES_SHOWN = 10;
/** Coercing one value to its type can reveal another, inside a union or behind a refinement. */
const COERCION_ROUNDS = 3;

/** YAML guesses a scalar's type from its looks. Where the schema knows better, this is what the author meant. */
function intended(value: unknown, expected: string | undefined, typed: string | undefined): unknown {
  if (expected === 'string') return typeof value === 'number' || typeof value === 'boolean' ? typed : undefined;
  if (typeof value !== 'string') return undefined;
  if (expected === 'number' && /^-?\d+(\.\d+)?$/.test(value)) return Number(value);
  if (expected === 'boolean' && /^(true|yes|on|false|no|off)$/i.test(value)) return /^(true|yes|on)$/i.test(value);
  return undefined;
}

function coerce(document: unknown, { path, expected }: Mistake, root: Place): boolean {
  const parent = path.slice(0, -1).reduce((value, key) => (value as JsonObject | undefined)?.[String(key)], document);
  const key = String(path.at(-1));
  const value = intended((parent as JsonObject | undefined)?.[key], expected, placeOf(root, path).typed);
  if (value !== undefined) (parent as JsonObject)[key] = value;
  return value !== undefined;
}

function describe(mistakes: Mistake[], root: Place, text: string, file: string): string {
  // A misspelt key is one mistake, although the key that was meant is missing too.
  const meant = new Set(mistakes.filter((one) => one.meant).map((one) => [...one.path.slice(0, -1), one.meant].join()));
  const placed = mistakes
    .filter(({ path, message }) => !(message.startsWith('is missing') && meant.has(path.join())))
    .map((mistake) => ({ ...mistake, offset: placeOf(root, mistake.path).offset }))
    .sort((a, b) => a.offset - b.offset);
  const lines = placed.slice(0, MISTAKES_SHOWN).map(({ path, message, offset }) => {
    const subject = path.length > 0 ? `${excerpt(z.core.toDotPath(path), 120)}: ` : '';
    return `${file}:${lineAt(text, offset)}: ${subject}${message}`;
  });
  if (placed.length > MISTAKES_SHOWN) lines.push(`…and ${placed.length - MISTAKES_SHOWN} more.`);
  return lines.join('\n');
}

/** Reads a YAML file that people write. Each mistake is reported with its file, line, cause and likely fix. */
export function readYaml<Schema extends z.ZodType>(text: string, file: string, schema: Schema): z.output<Schema> {
  const { value, events } = parseYaml(text, file);
  const document = value ?? {};
  let root: Place | undefined;
  for (let round = 0; ; round++) {
    const parsed = schema.safeParse(document, { error: wordIssue });
    if (parsed.success) return parsed.data;
    root ??= mapSource(text, events);
    const mistakes = mistakesOf(parsed.error.issues);
    let coerced = false;
    for (const mistake of mistakes) coerced = coerce(document, mistake, root) || coerced;
    if (!coerced || round === COERCION_ROUNDS)
      throw new SkillgaugeError('invalid', describe(mistakes, root, text, file));
  }
}
