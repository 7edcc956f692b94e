import type { TransactionSql } from 'postgres';
import type { PreparedCapture } from './prepared-capture';

/** A batch on its way into the database: what is still to be written, and what must make room for it. */
export interface Batch {
  fresh: PreparedCapture[];
  /** Ids of stored captures that fresh ones replace. */
  replaced: string[];
  /** For each capture that turned out to be known, the id that it is known by. */
  known: Map<PreparedCapture, string>;
}

/** Sets aside captures that are stored already or come twice, unless they are a later state of the same call. */
export async function dropRepeats(tx: TransactionSql, captures: PreparedCapture[]): Promise<Batch> {
  const ids = captures.flatMap(({ row, former_id }) => (former_id ? [row.id, former_id] : row.id));
  const found = await tx<{ id: string; team: string; revision: number | null }[]>`
    select id, team, revision from captures where id = any(${ids}::uuid[])`;
  const stored = new Map(found.map((row) => [row.id, row]));

  const fresh = new Map<string, PreparedCapture>();
  const known: Batch['known'] = new Map();
  for (const capture of captures) {
    const { row, former_id } = capture;
    const earlier = fresh.get(row.id)?.row ?? stored.get(row.id);
    if (former_id && stored.get(former_id)?.team === row.team) known.set(capture, former_id);
    else if (earlier && (row.revision ?? 0) <= (earlier.revision ?? 0)) known.set(capture, row.id);
    else {
      const outdated = fresh.get(row.id);
      if (outdated) known.set(outdated, row.id);
      fresh.set(row.id, capture);
    }
  }
  return { fresh: [...fresh.values()], replaced: [...fresh.keys()].filter((id) => stored.has(id)), known };
}
