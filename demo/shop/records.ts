import type { JsonObject } from '@/core/json';
import { ApiError, requireKnown } from './api-error';

const PAGE_SIZE = 8;

export function acceptParameters(query: URLSearchParams, valid: string[]): void {
  for (const name of query.keys()) requireKnown('parameter', name, valid);
}

/** The record whose keys have these values, cut down to `?fields=`. */
export function oneRecord(records: JsonObject[], keys: Record<string, string>, query: URLSearchParams): JsonObject {
  const wanted = Object.entries(keys);
  const record = records.find((candidate) => wanted.every(([key, value]) => candidate[key] === value));
  if (!record) {
    throw new ApiError(404, 'not_found', `Nothing has ${wanted.map((pair) => pair.join(' ')).join(' and ')}.`);
  }
  return withFields(record, query);
}

/** One page of the records that pass the query. `filters` gives the values that each filter may take. */
export function pageOfRecords(
  records: JsonObject[],
  filters: Record<string, string[]>,
  query: URLSearchParams,
): JsonObject {
  acceptParameters(query, [...Object.keys(filters), 'fields', 'cursor']);
  let matching = records;
  for (const [key, values] of Object.entries(filters)) {
    const value = query.get(key)?.toLowerCase();
    if (value === undefined) continue;
    requireKnown(key, value, values);
    matching = matching.filter((record) => record[key] === value);
  }
  const start = offsetOf(query.get('cursor'));
  const end = start + PAGE_SIZE;
  return {
    items: matching.slice(start, end).map((record) => withFields(record, query)),
    total: matching.length,
    next_cursor: end < matching.length ? `c${end}` : null,
  };
}

function offsetOf(cursor: string | null): number {
  if (cursor === null) return 0;
  if (/^c\d+$/.test(cursor)) return Number(cursor.slice(1));
  throw new ApiError(400, 'bad_cursor', 'The cursor must be the next_cursor of an earlier page.');
}

function withFields(record: JsonObject, query: URLSearchParams): JsonObject {
  const fields = query.get('fields')?.split(',');
  if (!fields) return record;
  for (const field of fields) requireKnown('field', field, Object.keys(record));
  return Object.fromEntries(fields.map((field) => [field, record[field]]));
}
