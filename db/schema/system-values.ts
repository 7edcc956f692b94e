import { pgTable, text } from 'drizzle-orm/pg-core';

/** What every process of one installation must agree on: its id, the session secret, the workers' last sign of life. */
export const systemValues = pgTable('system_values', {
  name: text({ enum: ['installation_id', 'session_secret', 'worker_heartbeat'] }).primaryKey(),
  value: text().notNull(),
});
