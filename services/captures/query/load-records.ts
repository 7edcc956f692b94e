import type { Sql, TransactionSql } from 'postgres';
import { answeredCalls, withResults, withWait } from '@/core/captures/answered-calls';
import { readCapture } from '@/core/captures/read-capture';
import type { ToolCall } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import { decompress } from '@/core/storage/compress';
import { unpackRecord } from '@/core/storage/pack-record';
import { pg } from '@/db/client';
import type { CaptureRow } from '@/db/schema/captures';

/** Reads stored records. A block is a piece of content that captures share, and each is fetched only once. */
export async function unpackAll(ids: string[], sql: Sql | TransactionSql = pg()): Promise<Map<string, CaptureRecord>> {
  const contents = await sql<{ id: string; team: string; block_hashes: string[]; body: Buffer }[]>`
    select id, team, block_hashes, body from captures join capture_contents on capture_id = id where id = any(${ids}::uuid[])`;
  const hashes = [...new Set(contents.flatMap(({ block_hashes }) => block_hashes))];
  const teams = [...new Set(contents.map(({ team }) => team))];
  const blocks = await sql<{ hash: string; team: string; body: Buffer }[]>`
    select hash, team, body from blocks where hash = any(${hashes}::uuid[]) and team = any(${teams}::text[])`;
  const texts = new Map(blocks.map(({ hash, team, body }) => [hash + team, decompress(body)]));

  const broken = contents.filter(({ block_hashes, team }) => block_hashes.some((hash) => !texts.has(hash + team)));
  if (broken.length > 0) {
    // Content may have been deleted, and its blocks freed, between the two queries.
    const [left] =
      await sql`select from capture_contents where capture_id = any(${broken.map(({ id }) => id)}::uuid[])`;
    if (!left) return unpackAll(ids, sql);
  }

  const textOf = (hash: string, team: string): string => {
    const text = texts.get(hash + team);
    if (text === undefined) throw new Error(`The stored block ${hash} is missing.`);
    return text;
  };
  return new Map(
    contents.map(({ id, team, block_hashes, body }) => [
      id,
      unpackRecord(
        body,
        block_hashes.map((hash) => textOf(hash, team)),
      ),
    ]),
  );
}

/** Marks keys as filled in by Skillgauge, so that the line still counts as the same capture. */
export function withInferred(record: CaptureRecord, fields: CaptureRecord): CaptureRecord {
  const added = Object.entries(fields).filter(([key, value]) => value !== undefined && !(key in record));
  if (added.length === 0) return record;
  return {
    ...Object.fromEntries(added),
    ...record,
    inferred: [...(record.inferred ?? []), ...added.map(([key]) => key)],
  };
}

/** The tool calls that `answer`, a later request, brings results for. */
export function resultsIn(answer: CaptureRecord, waitMs: number | null): ToolCall[] {
  const request = readCapture(answer).exchanges[0]?.request;
  return request ? withWait(answeredCalls(request), waitMs) : [];
}

/** A record with the tool results that `answer`, a later request, brought. */
export function withAnswer(
  record: CaptureRecord,
  answer: CaptureRecord | undefined,
  waitMs: number | null,
): CaptureRecord {
  if (!answer) return record;
  const calls = withResults(readCapture(record).tool_calls, resultsIn(answer, waitMs));
  const tool_calls = calls.map((call) => ({
    ...call,
    id: call.id ?? undefined,
    result: call.result ?? undefined,
    error: call.error ?? false,
  }));
  return withInferred(record, { tool_calls });
}

/** The records of those captures that have content, with their tools' results. For more than a few, see `readRecords`. */
export async function loadRecords(
  rows: Pick<CaptureRow, 'id' | 'answer_id' | 'tool_wait_ms'>[],
): Promise<Map<string, CaptureRecord>> {
  const stored = await unpackAll(rows.flatMap(({ id, answer_id }) => (answer_id ? [id, answer_id] : id)));
  const records = new Map<string, CaptureRecord>();
  for (const { id, answer_id, tool_wait_ms } of rows) {
    const record = stored.get(id);
    const answer = stored.get(answer_id ?? '');
    if (record) records.set(id, withAnswer(record, answer, tool_wait_ms));
  }
  return records;
}

/** Records as they were stored, without the tool results that later calls brought. It does not check access. */
export function loadOwnRecords(ids: readonly string[]): Promise<Map<string, CaptureRecord>> {
  return loadRecords(ids.map((id) => ({ id, answer_id: null, tool_wait_ms: null })));
}
