import { z } from 'zod';
import { captureFiltersSchema } from '@/core/captures/filters';
import { pageLimit } from '@/core/input-fields';
import { SIGNAL_KINDS } from './session';

export const SESSION_SORTS = ['time', 'cost', 'turns', 'signals'] as const;

export const sessionFiltersSchema = captureFiltersSchema
  .pick({ team: true, user: true, project: true, origin: true, from: true, to: true, tz: true, cause: true })
  .extend({
    skill: z.string().optional().describe('It was at work in the session. With `signal`: when that signal came'),
    signal: z.enum(SIGNAL_KINDS).optional(),
    q: z.string().max(1000).optional().describe("The start of a session's id, or words in its title or in one capture"),
  });

export const sessionListSchema = sessionFiltersSchema.extend({
  sort: z.enum(SESSION_SORTS).default('time').describe('The latest, or the most, come first'),
  limit: pageLimit.default(50),
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, 'expected the next_cursor of an earlier answer')
    .optional()
    .describe('The `next_cursor` of the page before'),
});

const place = {
  team: z.string().optional().describe('Where teams share the id, the latest session is meant by default'),
  page: z.coerce.number().int().min(1).optional(),
  at: z.string().optional().describe("A capture's id. Without `page`, the page that has it"),
};

export const turnsQuerySchema = z.object({ ...place, limit: pageLimit.default(50) });

export const callsQuerySchema = z.object({
  session: z.string(),
  turn: z.coerce.number().int().min(1).max(1e9).optional().describe('Without it, all calls of the session in one list'),
  agent: z.string().optional().describe("One of the turn's sub-agents, in place of the main conversation"),
  ...place,
});

/** What the services take. They check it themselves, so URL parameters can be passed as they come. */
export type SessionFilters = z.input<typeof sessionFiltersSchema>;
export type SessionListQuery = z.input<typeof sessionListSchema>;
export type TurnsQuery = z.input<typeof turnsQuerySchema>;
export type CallsQuery = z.input<typeof callsQuerySchema>;
