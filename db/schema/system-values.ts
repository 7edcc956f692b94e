import { pgTable, text } from 'drizzle-orm/pg-core';

/** What the processes of one installation tell each other. */
export const systemValues = pgTable('system_values', {
  name: text({
    enum: ['installation_id', 'session_secret', 'replay_secret', 'worker_heartbeat', 'dashboard_url', 'paused_work'],
  }).primaryKey(),
  value: text().notNull(),
});
