import { and, eq, lt, sql } from 'drizzle-orm';
import type { SpanNode } from '@/core/importers/otlp/counted-spans';
import { db } from '@/db/client';
import { traceSpans } from '@/db/schema/imports';

const ROWS_PER_INSERT = 2000;

export function recallSpans(team: string, traceIds: string[]): Promise<SpanNode[]> {
  return db()
    .select()
    .from(traceSpans)
    .where(and(eq(traceSpans.team, team), sql`${traceSpans.trace_id} = any(${sql.param(traceIds)})`));
}

/** A trace's spans arrive within minutes of each other, so each is forgotten after two days. */
export async function rememberSpans(team: string, nodes: SpanNode[]): Promise<void> {
  for (let at = 0; at < nodes.length; at += ROWS_PER_INSERT) {
    const rows = nodes.slice(at, at + ROWS_PER_INSERT).map((node) => ({ ...node, team }));
    await db().insert(traceSpans).values(rows).onConflictDoNothing();
  }
  await db().delete(traceSpans).where(lt(traceSpans.created_at, sql`now() - interval '2 days'`));
}
