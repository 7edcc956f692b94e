import { and, eq, lt, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import type { Actor } from '@/core/access/actor';
import { batchesOf } from '@/core/batches';
import type { Found } from '@/core/importers/importer';
import { withLateTools } from '@/core/importers/otlp/span-tools';
import { type FoundSpan, type TraceReading, traceIdsOf, traceRecords } from '@/core/importers/otlp/trace-records';
import type { CaptureRecord } from '@/core/records/record';
import { db } from '@/db/client';
import { traceSpans } from '@/db/schema/imports';
import { teamOfLabel } from '@/services/teams/ensure-team';
import { usageOnlyTeams } from '@/services/teams/usage-only';

/**
 * Recent calls, kept in memory so that tool results which arrive later can be added to them. It is for calls that
 * cannot be read back from the database: those sent to a server, and those of a team that stores no content.
 */
const recent = new LRUCache<string, CaptureRecord>({
  maxSize: 32e6,
  sizeCalculation: (record) => JSON.stringify(record).length,
  ttl: 60 * 60 * 1000,
  ttlAutopurge: true,
});

/** The calls that were found, and a new revision of each recent one in this `scope` whose tools have now ended. */
export function withRevisedCalls(scope: string, { found, late }: TraceReading): Found[] {
  const revised = late.flatMap((item): Found[] => {
    const earlier = recent.get(`${scope} ${item.id}`);
    const record = earlier && withLateTools(earlier, item);
    return record ? [{ line: item.line, record }] : [];
  });
  const all = [...found, ...revised];
  for (const item of all) {
    if (!('record' in item)) continue;
    const key = `${scope} ${item.record.id}`;
    // An exporter may send a span again.
    if ((item.record.revision ?? 0) >= (recent.peek(key)?.revision ?? 0)) recent.set(key, item.record);
  }
  return all;
}

const ROWS_PER_INSERT = 2000;

/** The model calls among these spans, given those of the same traces that came in the last two days. */
export async function relateSpans(actor: Actor, label: string, spans: FoundSpan[]): Promise<Found[]> {
  const team = await teamOfLabel(actor, label);
  const usageOnly = (await usageOnlyTeams(actor)).includes(team);
  const ofTeam = eq(traceSpans.team, team);
  return db().transaction(async (tx) => {
    // Exporters send a span and its parent at the same moment, and each must see the other.
    await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended(${`spans of ${team}`}, 0))`);
    const known = await tx
      .select()
      .from(traceSpans)
      .where(and(ofTeam, sql`${traceSpans.trace_id} = any(${sql.param(traceIdsOf(spans))})`));
    const reading = traceRecords(spans, known);
    const { found, late, nodes } = reading;
    for (const batch of batchesOf(nodes, ROWS_PER_INSERT)) {
      const rows = batch.map((node) => ({ ...node, team }));
      await tx.insert(traceSpans).values(rows).onConflictDoNothing();
    }
    await tx.delete(traceSpans).where(and(ofTeam, lt(traceSpans.created_at, sql`now() - interval '2 days'`)));
    if (usageOnly) return withRevisedCalls(team, reading);
    // Within the lock, or two tools that end together would each overwrite the other's result.
    if (late.length > 0) await (await import('./add-late-tools')).addLateTools(actor, team, late);
    return found;
  });
}
