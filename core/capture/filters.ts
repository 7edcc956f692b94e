import { z } from 'zod';
import { isTimeZone } from '@/core/format/time';
import { LIMITS } from '@/core/limits';
import { ORIGINS } from './record';
import { COST_GROUPS } from './views';

const label = z.string().optional();

/** A `+` that was not escaped in a URL arrives as a space. */
const withPlus = (text: string): string =>
  text.replace(/ (\d\d:\d\d)$/, (all, offset, at) => (at === 10 ? all : `+${offset}`));

const moment = z
  .string()
  .transform((text) => withPlus(text).replace(' ', 'T'))
  .pipe(
    z.union(
      [z.iso.date(), z.iso.datetime({ offset: true, local: true }), z.iso.datetime({ offset: true, precision: -1 })],
      {
        error: 'expected a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00Z',
      },
    ),
  )
  .optional();

export const UTC_OFFSET = /^[+-](0\d|1[0-4]):(00|15|30|45)$/;

const isZone = (name: string): boolean =>
  /^[+-]/.test(name) ? UTC_OFFSET.test(name) : name === 'UTC' || isTimeZone(name);

export const timeZoneSchema = z
  .string()
  .transform(withPlus)
  .refine(isZone, 'expected a zone such as Europe/Paris, or an offset such as +05:45')
  .default('UTC');

/** A list, which a URL or a command line may give as one text with commas. */
export function commaList<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[], unknown> {
  return z
    .preprocess((value) => (typeof value === 'string' ? value.split(/[\s,]+/).filter(Boolean) : value), z.array(item))
    .transform((items) => [...new Set(items)]);
}

const timeRange = {
  /** Inclusive. A date, or a time with no offset, is read in `tz`. */
  from: moment,
  /** A time is exclusive; a date takes in that whole day. */
  to: moment,
  tz: timeZoneSchema,
};

const labels = {
  team: label,
  model: label,
  project: label,
  user: label,
  origin: z.enum(ORIGINS).optional(),
  server: label,
  traffic: z.enum(['real', 'benchmark']).optional(),
  failing: z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' }).optional(),
  /** Captures that have none of these. */
  without: commaList(z.enum(['model', 'project', 'user', 'skill', 'server'])).optional(),
};

export const captureFiltersSchema = z.object({
  ...labels,
  ...timeRange,
  session: label,
  /** A run's id or name. */
  run: label,
  /** Captures that loaded it. */
  skill: label,
  /** Captures whose cost counts towards it. */
  active_skill: label,
  usage: z.enum(['unpriced', 'estimated', 'cached']).optional(),
  /** A failure group's id. */
  cause: z.guid('expected the id of a failure group').optional(),
  q: z.string().max(1000).optional(),
});

export const captureQuerySchema = captureFiltersSchema.extend({
  limit: z.coerce.number().int().min(1).max(LIMITS.pageSize).default(50),
  cursor: z.string().optional(),
});

export const costFiltersSchema = z.object({
  ...labels,
  ...timeRange,
  /** Captures whose cost counts towards it. */
  skill: label,
});

export const costQuerySchema = costFiltersSchema.extend({ group_by: commaList(z.enum(COST_GROUPS)).default([]) });

export const findingQuerySchema = z.object({ team: label, model: label, project: label, user: label, ...timeRange });

export const sessionQuerySchema = z.object({
  session: z.string(),
  team: label,
  page: z.coerce.number().int().min(1).default(1),
});

/** What the services take. They check it themselves, so URL parameters can be passed as they come. */
export type CaptureFilters = z.input<typeof captureFiltersSchema>;
export type CaptureQuery = z.input<typeof captureQuerySchema>;
export type CostQuery = z.input<typeof costQuerySchema>;
export type FindingQuery = z.input<typeof findingQuerySchema>;
export type SessionQuery = z.input<typeof sessionQuerySchema>;
export type TimeRange = Pick<z.output<typeof costQuerySchema>, 'from' | 'to' | 'tz'>;
export type CostFilterInput = z.input<typeof costFiltersSchema>;
export type CostFilters = z.output<typeof costFiltersSchema>;
