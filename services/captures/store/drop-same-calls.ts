import type { TransactionSql } from 'postgres';
import { type CallIdentity, pairSameCalls, SAME_CALL_WINDOW_MS } from '@/core/captures/same-call';
import { isLog } from '@/core/records/record';
import { type Batch, mayReplace } from './drop-repeats';
import type { PreparedCapture } from './prepared-capture';

const COLUMNS = `id, origin, indirect, response_key::text, duplicate_id, model, requested_model, input_tokens::float8,
  output_tokens::float8, timestamp, duration_ms, "user"`;

/** The gateway's time is that of a call's start, so a long call may have begun this much before its log entry. */
const LONGEST_CALL_MS = 600_000;

type StoredCall = CallIdentity & { user: string | null };
type Found = Omit<StoredCall, 'response_key'> & { response_key: string | null };

/** The time windows around these calls in which a duplicate could lie, merged where they overlap. */
function windowsAround(calls: CallIdentity[], before: number): { starts: string[]; ends: string[] } {
  const windows: [number, number][] = [];
  for (const { timestamp, duration_ms } of calls.toSorted((a, b) => +a.timestamp - +b.timestamp)) {
    const [start, end] = [
      +timestamp - before - SAME_CALL_WINDOW_MS,
      +timestamp + (duration_ms ?? 0) + SAME_CALL_WINDOW_MS,
    ];
    const last = windows.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else windows.push([start, end]);
  }
  return { starts: windows.map(([start]) => `${start / 1000}`), ends: windows.map(([, end]) => `${end / 1000}`) };
}

function byResponse(
  tx: TransactionSql,
  team: string,
  calls: CallIdentity[],
  indirect: boolean,
): Promise<Found[]> | Found[] {
  const keys = [...new Set(calls.flatMap(({ response_key }) => response_key?.toString() ?? []))];
  if (keys.length === 0) return [];
  return tx<Found[]>`
    select found.* from unnest(${keys}::bigint[]) as wanted(key), lateral (
      select ${tx.unsafe(COLUMNS)}, team from captures
      where response_key = wanted.key and indirect = ${indirect}
      limit 100
    ) found where team = ${team}`;
}

function byTime(
  tx: TransactionSql,
  team: string,
  calls: CallIdentity[],
  wanted: 'gateway' | 'log',
): Promise<Found[]> | Found[] {
  const counts = [...new Set(calls.flatMap(({ input_tokens }) => input_tokens ?? []))];
  if (counts.length === 0) return [];
  const { starts, ends } = windowsAround(calls, wanted === 'gateway' ? LONGEST_CALL_MS : 0);
  // The rollups tell cheaply that a stretch has no gateway traffic, which spares reading every log entry in it.
  const condition =
    wanted === 'log'
      ? tx`indirect`
      : tx`origin = 'gateway' and exists (
          select from cost_rollups r where r.team = ${team} and r.origin = 'gateway'
            and r.bucket between to_timestamp(w.start - 900) and to_timestamp(w.stop))`;
  return tx<Found[]>`
    select found.* from unnest(${starts}::float8[], ${ends}::float8[]) as w(start, stop), lateral (
      select ${tx.unsafe(COLUMNS)} from captures
      where team = ${team} and timestamp between to_timestamp(w.start) and to_timestamp(w.stop) and ${condition}
        and input_tokens in (select unnest(${counts}::bigint[]))
      offset 0
    ) found`;
}

/** The team's stored captures that could be the same call as one of `incoming`. */
async function findSameCalls(tx: TransactionSql, team: string, incoming: CallIdentity[]): Promise<StoredCall[]> {
  const indirect = incoming.filter((call) => call.indirect);
  const logged = incoming.filter(({ origin }) => isLog(origin));
  const relayed = incoming.filter(({ origin }) => origin === 'gateway');
  const found = await Promise.all([
    byResponse(tx, team, incoming, true),
    byResponse(tx, team, indirect, false),
    byTime(tx, team, logged, 'gateway'),
    byTime(tx, team, relayed, 'log'),
  ]);
  const distinct = new Map(found.flat().map((row) => [row.id, row]));
  return [...distinct.values()].map((row) => ({
    ...row,
    response_key: row.response_key === null ? null : BigInt(row.response_key),
  }));
}

/** Keeps one capture of a call that a team has from the gateway and from a log, or that was polled again. */
export async function dropSameCalls(tx: TransactionSql, team: string, batch: Batch): Promise<Batch> {
  const incoming = new Map<CallIdentity, PreparedCapture>(batch.fresh.map((capture) => [capture.row, capture]));
  const outdated = new Set(batch.replaced);
  const stored = (await findSameCalls(tx, team, [...incoming.keys()])).filter(({ id }) => !outdated.has(id));

  const marked: CallIdentity[] = [];
  for (const { kept, dropped } of pairSameCalls(stored, [...incoming.keys()])) {
    const [capture, replacement] = [incoming.get(dropped), incoming.get(kept)];
    if (!capture && replacement && !mayReplace(replacement, (dropped as StoredCall).user)) {
      batch.known.set(replacement, dropped.id);
      continue;
    }
    if (capture) batch.known.set(capture, kept.id);
    else outdated.add(dropped.id);
    if (!isLog(dropped.origin) || kept.duplicate_id !== null) continue;
    kept.duplicate_id = dropped.id;
    if (!incoming.has(kept)) marked.push(kept);
  }
  if (marked.length > 0) {
    await tx`
      update captures set duplicate_id = pair.id
      from unnest(${marked.map(({ id }) => id)}::uuid[], ${marked.map(({ duplicate_id }) => duplicate_id)}::uuid[]) as pair(kept, id)
      where captures.id = pair.kept`;
  }
  return { ...batch, fresh: batch.fresh.filter((capture) => !batch.known.has(capture)), replaced: [...outdated] };
}
