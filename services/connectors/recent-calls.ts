import { and, desc, gt } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { readCapture } from '@/core/captures/read-capture';
import type { SeenCall } from '@/core/connectors/audit/find-sequences';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { readableTeams } from '@/services/authorize';
import { readRecords } from '@/services/captures/query/read-records';
import { IS_TRAFFIC } from '@/services/captures/query/sample-captures';

const NEWEST = 1000;

/** The tool calls of the newest traffic, by session. Benchmarks stay out: their trials repeat by design. */
export async function recentCalls(actor: Actor): Promise<SeenCall[][]> {
  const newest = await db()
    .select({ id: captures.id, team: captures.team, session: captures.session })
    .from(captures)
    .where(and(readableTeams(actor, captures.team), gt(captures.tool_call_count, 0), IS_TRAFFIC))
    .orderBy(desc(captures.timestamp), desc(captures.id))
    .limit(NEWEST);
  const sessions = new Map<string, SeenCall[]>();
  const keys = new Map(newest.reverse().map(({ id, team, session }) => [id, `${team}\n${session}`]));
  for await (const [id, record] of readRecords(keys.keys())) {
    const key = keys.get(id) ?? '';
    const calls = sessions.get(key) ?? [];
    for (const { name } of readCapture(record).tool_calls) calls.push({ name, capture_id: id });
    sessions.set(key, calls);
  }
  return [...sessions.values()];
}
