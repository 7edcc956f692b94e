import { bigint, doublePrecision, index, integer, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { SpanKind } from '@/core/importers/otlp/span';
import type { Problem } from '@/core/importers/split/splitter';
import { instant } from './column-types';

/** Files that were imported to their end, so that importing them again need not read them. */
export const importedFiles = pgTable('imported_files', {
  /** A hash of the file's place and of the team and project that it went to. */
  key: text().primaryKey(),
  stamp: text().notNull(),
  accepted: bigint({ mode: 'number' }).notNull(),
  rejected_count: bigint({ mode: 'number' }).notNull(),
  rejected: jsonb().$type<Problem[]>().notNull(),
});

/** The outline of recent traces, so that a call counts once even if its spans arrive in separate requests. */
export const traceSpans = pgTable(
  'trace_spans',
  {
    team: text().notNull(),
    trace_id: text().notNull(),
    span_id: text().notNull(),
    parent_id: text(),
    kind: text().$type<SpanKind>().notNull(),
    usage: text(),
    start_ms: doublePrecision().notNull(),
    end_ms: doublePrecision().notNull(),
    counted_as: text(),
    generation: integer().notNull(),
    created_at: instant().notNull().defaultNow(),
  },
  (table) => [
    primaryKey({ columns: [table.team, table.trace_id, table.span_id] }),
    index('trace_spans_age').on(table.created_at),
  ],
);
