import { bigint, index, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import type { Actor } from '@/core/access/actor';
import type { AuditAction, AuditDetail } from '@/core/audit/audit-entry';
import { instant } from './column-types';

/** Refers to no other table, so that an entry outlives the people and things that it names. */
export const auditEntries = pgTable(
  'audit_entries',
  {
    id: bigint({ mode: 'number' }).primaryKey().generatedByDefaultAsIdentity(),
    timestamp: instant().notNull().defaultNow(),
    actor_kind: text().$type<Actor['kind']>().notNull(),
    actor: text().notNull(),
    action: text().$type<AuditAction>().notNull(),
    team: text(),
    target: text().notNull(),
    detail: jsonb().$type<AuditDetail>().notNull(),
  },
  (table) => [index().on(table.team, table.id)],
);
