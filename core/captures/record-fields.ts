import { z } from 'zod';
import { isObject } from '@/core/json';
import { parseTimestamp } from './parse-timestamp';

const DECIMAL = /^\s*\d+(\.\d+)?\s*$/;

/** An object that keeps the keys it does not know, and takes null or "" under those it knows as left out. */
export function fields<Shape extends z.ZodRawShape>(
  shape: Shape,
  keptAsGiven: string[] = [],
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const known = Object.keys(shape).filter((key) => !keptAsGiven.includes(key));
  const withoutBlanks = (value: unknown): unknown => {
    if (!isObject(value)) return value;
    const blank = known.filter((key) => value[key] === null || value[key] === '');
    return blank.length === 0
      ? value
      : Object.fromEntries(Object.entries(value).filter(([key]) => !blank.includes(key)));
  };
  const object = z.looseObject(shape, { error: 'must be an object' });
  return z.preprocess(withoutBlanks, object) as z.ZodType<z.output<z.ZodObject<Shape>>>;
}

export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.array(item, { error: 'must be a list' });
}

export function amount(max: number, kind: 'whole number' | 'number' = 'number'): z.ZodType<number> {
  const error = `must be a ${kind} from 0 to ${max.toLocaleString('en-US')}`;
  const number = z.number({ error }).min(0, { error }).max(max, { error });
  return z.preprocess(
    (value) => (typeof value === 'string' && DECIMAL.test(value) ? Number(value) : value),
    kind === 'number' ? number : number.int({ error }),
  );
}

export const text = z.string({ error: 'must be text' });

export const flag = z.boolean({ error: 'must be true or false' });

export const name = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string({ error: 'must be text or a number' }),
);

export const timestamp = z.unknown().transform((value, context) => {
  const parsed = parseTimestamp(value);
  if (parsed) return parsed;
  context.addIssue({ code: 'custom', message: 'must be ISO 8601, such as 2026-01-31T09:30:00Z, or Unix time' });
  return z.NEVER;
});
