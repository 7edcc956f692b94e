import { pgTable, text } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

/** When each provider may next be called, for every process on this database. */
export const providerLimits = pgTable('provider_limits', {
  provider: text().primaryKey(),
  /** The first turn under `requests_per_minute` that nobody has taken. */
  next_at: instant(),
  /** The end of the wait that the provider last asked for. */
  paused_until: instant(),
});
