import type { z } from 'zod';
import { SkillgaugeError } from './errors';
import { fieldProblems } from './field-problems';

/** Checks a query, form or request body. A top-level key that is null or empty counts as not given. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: object): z.output<Schema> {
  const given = Object.entries(input).filter(([, value]) => value !== '' && value !== null);
  const parsed = schema.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  throw new SkillgaugeError('invalid', problems.join('; '), { problems: fieldProblems(parsed.error.issues) });
}
