import { z } from 'zod';
import { pageLimit } from '@/core/input-fields';
import { ORIGINS } from '@/core/records/record';
import { isTimeZone } from '@/core/time/time';
import { COST_GROUPS } from './views';

const label = z.string().optional();
const flag = z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' }).optional();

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
  from: moment.describe('Inclusive. A date, or a time with no offset, is read in `tz`'),
  to: moment.describe('A time is exclusive; a date takes in that whole day'),
  tz: timeZoneSchema.describe('A zone such as Europe/Paris, or an offset such as +05:45'),
};

const labels = {
  team: label,
  model: label,
  project: label,
  user: label,
  origin: z.enum(ORIGINS).optional(),
  server: label.describe('The MCP server that its cost counts towards'),
  traffic: z.enum(['real', 'benchmark']).optional(),
  failing: flag.describe('True keeps captures in which the provider, a tool call or an assertion failed'),
  routine: flag.describe('False leaves out failures that are ordinary work, such as a red test; true keeps only those'),
  without: commaList(z.enum(['model', 'project', 'user', 'skill', 'server']))
    .optional()
    .describe('Captures that have none of these'),
};

export const captureFiltersSchema = z.object({
  ...labels,
  ...timeRange,
  session: label,
  run: label.describe("A run's id or name"),
  skill: label.describe('Captures that loaded it'),
  active_skill: label.describe('Captures whose cost counts towards it'),
  usage: z.enum(['unpriced', 'estimated', 'cached']).optional(),
  cause: z.guid('expected the id of a failure group').optional().describe("A failure group's id"),
  q: z
    .string()
    .max(1000)
    .optional()
    .describe('Captures that have every word; the last may be the start of one. Also the id of a capture or a session'),
});

export const captureQuerySchema = captureFiltersSchema.extend({
  limit: pageLimit.default(50),
  cursor: z.string().optional().describe('The `next_cursor` of the page before'),
});

export const costFiltersSchema = z.object({
  ...labels,
  ...timeRange,
  skill: label.describe('Captures whose cost counts towards it'),
});

export const costQuerySchema = costFiltersSchema.extend({
  group_by: commaList(z.enum(COST_GROUPS)).default([]).describe('Between commas'),
});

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
