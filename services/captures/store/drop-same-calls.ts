import type { TransactionSql } from 'postgres';
import { pairSameCalls } from '@/core/captures/pair-same-calls';
import type { CallIdentity } from '@/core/captures/same-call';
import { isLog } from '@/core/records/record';
import type { Batch } from './drop-repeats';
import { findSameCalls } from './find-same-calls';
import type { PreparedCapture } from './prepared-capture';

/** Keeps one capture of a call that a team has from the gateway and from a log, or that was polled again. */
export async function dropSameCalls(tx: TransactionSql, team: string, batch: Batch): Promise<Batch> {
  const incoming = new Map<CallIdentity, PreparedCapture>(batch.fresh.map((capture) => [capture.row, capture]));
  const outdated = new Set(batch.replaced);
  const stored = (await findSameCalls(tx, team, [...incoming.keys()])).filter(({ id }) => !outdated.has(id));

  const marked: CallIdentity[] = [];
  for (const { kept, dropped } of pairSameCalls(stored, [...incoming.keys()])) {
    const capture = incoming.get(dropped);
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
