import type { TransactionSql } from 'postgres';
import type { CaptureRow } from '@/db/schema/captures';
import type { PreparedCapture } from './prepared-capture';

/** A batch after duplicates are removed: the captures to write, and the stored ones to delete first. */
export interface Batch {
  fresh: PreparedCapture[];
  /** Ids of stored captures that fresh ones replace. */
  replaced: string[];
  /** For each duplicate, the id of the capture that it duplicates. */
  known: Map<PreparedCapture, string>;
}

type Stored = Pick<
  CaptureRow,
  | 'id'
  | 'team'
  | 'user'
  | 'revision'
  | 'timestamp'
  | 'input_tokens'
  | 'output_tokens'
  | 'cache_read_tokens'
  | 'usage_unknown'
>;

/**
 * Compares a call that has a `call_key` with a capture that was stored under the same source id without one. That
 * capture may have merged several calls, with the time of the first and the usage of the largest.
 */
function compareUnkeyed(unkeyed: Stored, row: CaptureRow): 'same' | 'outdated' | 'other' {
  if (unkeyed.revision === row.revision) return 'same';
  if (+unkeyed.timestamp !== +row.timestamp) return 'other';
  return unkeyed.input_tokens === row.input_tokens && (row.revision ?? 0) < (unkeyed.revision ?? 0)
    ? 'same'
    : 'outdated';
}

/**
 * Whether `row` replaces `earlier`: it is a newer revision, or the same trace span with more of its tokens recognised.
 */
function isLater(row: CaptureRow, earlier: Stored): boolean {
  if (row.revision !== earlier.revision || row.origin !== 'otlp') return (row.revision ?? 0) > (earlier.revision ?? 0);
  const known = ({ input_tokens, output_tokens, cache_read_tokens, usage_unknown }: Stored): number =>
    input_tokens === null ? Number(usage_unknown) - 2 : input_tokens + (output_tokens ?? 0) + (cache_read_tokens ?? 0);
  return known(row) > known(earlier);
}

export function mayReplace({ personal, row }: PreparedCapture, user: string | null): boolean {
  return !personal || user === null || user === row.user;
}

/** Sets aside captures that are stored already or come twice, unless they are a later state of the same call. */
export async function dropRepeats(tx: TransactionSql, captures: PreparedCapture[]): Promise<Batch> {
  const ids = captures.flatMap(({ row, former_id, unkeyed_id }) => {
    const other = former_id ?? unkeyed_id;
    return other ? [row.id, other] : row.id;
  });
  const found = await tx<Stored[]>`
    select id, team, "user", revision, timestamp, input_tokens::float8, output_tokens::float8, cache_read_tokens::float8,
      usage_unknown
    from captures where id = any(${ids}::uuid[])`;
  const stored = new Map(found.map((row) => [row.id, row]));

  const fresh = new Map<string, PreparedCapture>();
  const known: Batch['known'] = new Map();
  const superseded: string[] = [];
  for (const capture of captures) {
    const { row, former_id, unkeyed_id } = capture;
    const unkeyed = unkeyed_id === null ? undefined : stored.get(unkeyed_id);
    const was = unkeyed && compareUnkeyed(unkeyed, row);
    if (unkeyed && was === 'outdated' && !mayReplace(capture, unkeyed.user)) {
      known.set(capture, unkeyed.id);
      continue;
    }
    if (unkeyed && was === 'outdated') {
      stored.delete(unkeyed.id);
      superseded.push(unkeyed.id);
    }
    const earlier = fresh.get(row.id)?.row ?? stored.get(row.id);
    if (former_id && stored.get(former_id)?.team === row.team) known.set(capture, former_id);
    else if (unkeyed && was === 'same') known.set(capture, unkeyed.id);
    else if (earlier && !(isLater(row, earlier) && mayReplace(capture, earlier.user))) known.set(capture, row.id);
    else {
      row.user ??= (earlier ?? unkeyed)?.user ?? null;
      const outdated = fresh.get(row.id);
      if (outdated) known.set(outdated, row.id);
      fresh.set(row.id, capture);
    }
  }
  const replaced = [...fresh.keys()].filter((id) => stored.has(id)).concat(superseded);
  return { fresh: [...fresh.values()], replaced, known };
}
