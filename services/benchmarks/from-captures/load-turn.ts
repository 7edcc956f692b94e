import { and, asc, desc, eq, gte, lt, type SQL } from 'drizzle-orm';
import { loadSettings } from '@/adapters/files/workspace';
import { type Turn, turnOf } from '@/core/benchmarks/from-captures/turn';
import { readCapture } from '@/core/captures/read-capture';
import { resolveProviders } from '@/core/models/providers';
import { db } from '@/db/client';
import { type CaptureRow, captures } from '@/db/schema/captures';
import { loadRecords, withAnswer } from '@/services/captures/query/load-records';
import { readWithAnswers } from '@/services/captures/query/read-records';

/** On either side of a capture, which is more model calls than a run allows one prompt by default. */
const NEIGHBOURS = 40;

async function sessionAround({ id, team, session, timestamp }: CaptureRow): Promise<CaptureRow[]> {
  const side = (when: SQL, order: typeof asc): Promise<CaptureRow[]> =>
    db()
      .select()
      .from(captures)
      .where(and(eq(captures.session, session), eq(captures.team, team), when))
      .orderBy(order(captures.timestamp), desc(eq(captures.id, id)))
      .limit(NEIGHBOURS);
  const [before, after] = await Promise.all([
    side(lt(captures.timestamp, timestamp), desc),
    side(gte(captures.timestamp, timestamp), asc),
  ]);
  return [...before.reverse(), ...after];
}

export type StoredTurn = Turn & { source_ids: string[] };

/** The turn that a capture belongs to; null where its content, or what the user asked, was not kept. */
export async function loadTurn(row: CaptureRow): Promise<StoredTurn | null> {
  const record = (await loadRecords([row])).get(row.id);
  if (!record) return null;
  const own = readCapture(record);
  const isWhole = (record.calls ?? record.messages ?? record.run) !== undefined && !own.from_log;
  const session = new Map(isWhole ? [[row.id, own]] : []);
  for await (const { row: each, record, answer } of readWithAnswers(isWhole ? [] : await sessionAround(row))) {
    if (record)
      session.set(each.id, each.id === row.id ? own : readCapture(withAnswer(record, answer, each.tool_wait_ms)));
  }
  const turn = turnOf([...session.values()], own);
  return turn.asked.length > 0 ? { ...turn, source_ids: [...session.keys()] } : null;
}

/** A capture's model as a benchmark names it. The provider counts only if this workspace has one of that name. */
export function benchmarkModel({ provider, model, requested_model }: CaptureRow): string {
  const name = requested_model ?? model ?? '';
  return provider && resolveProviders(loadSettings(), process.env).has(provider) ? `${provider}/${name}` : name;
}
