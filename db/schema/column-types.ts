import { customType, timestamp } from 'drizzle-orm/pg-core';

export const bytea = customType<{ data: Buffer }>({ dataType: () => 'bytea' });

/** Written as distinct words with a space between them, by COPY. */
export const tsvector = customType<{ data: string }>({ dataType: () => 'tsvector' });

/** Milliseconds, so that a value survives the trip through a JavaScript date. */
export function instant(): ReturnType<typeof timestamp<'date'>> {
  return timestamp({ withTimezone: true, precision: 3, mode: 'date' });
}
