import { and, desc, eq, gte, inArray, lt, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { AUDIT_ACTIONS, AUDIT_SUBJECTS, type AuditAction, type AuditEntry } from '@/core/audit/audit-entry';
import { captureFiltersSchema } from '@/core/captures/filters';
import { pageLimit } from '@/core/input-fields';
import { type Page, pageFrom } from '@/core/page';
import { storableText } from '@/core/text';
import { db } from '@/db/client';
import { auditEntries as entries } from '@/db/schema/audit-entries';
import { permittedTeams } from '@/services/authorize';
import { parseTeamInput } from '@/services/team-named';
import { resolveRange } from '@/services/time-range';

const ACTIONS = Object.keys(AUDIT_ACTIONS) as AuditAction[];
const { from, to, tz } = captureFiltersSchema.shape;

export const auditQuerySchema = z.object({
  team: z.string().transform(storableText).optional(),
  action: z
    .enum([...AUDIT_SUBJECTS, ...ACTIONS])
    .optional()
    .describe('An action such as key.revoke, or its first word for all of that kind'),
  q: z.string().trim().transform(storableText).optional().describe('Text in the actor, the target or the details'),
  from,
  to,
  tz,
  limit: pageLimit.default(100),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, 'expected the next_cursor of an earlier answer')
    .optional(),
});

/** Newest first. A team's admins see its entries, and server admins also those that belong to no team. */
export async function listAudit(actor: Actor, query: object): Promise<Page<AuditEntry>> {
  const permitted = permittedTeams(actor, 'administer', entries.team);
  const { team, action, q, limit, cursor, ...range } = await parseTeamInput(actor, auditQuerySchema, query);
  const bounds = await resolveRange(range);
  const actions = ACTIONS.filter((known) => known === action || known.startsWith(`${action}.`));
  const text = sql`concat_ws(' ', ${entries.actor}, ${entries.target}, ${entries.detail})`;
  const rows = await db()
    .select()
    .from(entries)
    .where(
      and(
        permitted,
        team ? eq(entries.team, team) : undefined,
        action ? inArray(entries.action, actions) : undefined,
        q ? sql`strpos(lower(${text}), lower(${q})) > 0` : undefined,
        bounds.from && gte(entries.timestamp, bounds.from),
        bounds.to && lt(entries.timestamp, bounds.to),
        cursor ? lt(entries.id, Number(cursor)) : undefined,
      ),
    )
    .orderBy(desc(entries.id))
    .limit(limit + 1);
  return pageFrom(rows, limit, ({ id }) => String(id));
}
