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

const timeRange = {
  /** Inclusive. A date, or a time with no offset, is read in `tz`. */
  from: moment,
  /** A time is exclusive; a date takes in that whole day. */
  to: moment,
  tz: z
    .string()
    .transform(withPlus)
    .refine(isZone, 'expected a zone such as Europe/Paris, or an offset such as +05:45')
    .default('UTC'),
};

const labels = { team: label, model: label, project: label, user: label, origin: z.enum(ORIGINS).optional() };

export const captureFiltersSchema = z.object({
  ...labels,
  ...timeRange,
  failing: z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' }).optional(),
  session: label,
  /** A run's id or name. */
  run: label,
  /** Captures that loaded it. */
  skill: label,
  /** A failure group's id. */
  cause: z.guid('expected the id of a failure group').optional(),
  q: z.string().max(1000).optional(),
});

export const captureQuerySchema = captureFiltersSchema.extend({
  limit: z.coerce.number().int().min(1).max(LIMITS.pageSize).default(50),
  cursor: z.string().optional(),
});

export const costQuerySchema = z.object({
  ...labels,
  ...timeRange,
  group_by: z
    .preprocess(
      (value) => (typeof value === 'string' ? value.split(/[\s,]+/).filter(Boolean) : value),
      z.array(z.enum(COST_GROUPS)),
    )
    .transform((groups) => [...new Set(groups)])
    .default([]),
});

/** What the services take. They check it themselves, so URL parameters can be passed as they come. */
export type CaptureFilters = z.input<typeof captureFiltersSchema>;
export type CaptureQuery = z.input<typeof captureQuerySchema>;
export type CostQuery = z.input<typeof costQuerySchema>;
export type TimeRange = Pick<z.output<typeof costQuerySchema>, 'from' | 'to' | 'tz'>;
