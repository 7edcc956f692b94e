import { eq } from 'drizzle-orm';
import { publicUrl } from '@/adapters/env';
import { DEFAULT_HOST, DEFAULT_WEB_PORT } from '@/core/ports';
import { db } from '@/db/client';
import { systemValues } from '@/db/schema/system-values';

export async function recordDashboardUrl(value: string): Promise<void> {
  await db()
    .insert(systemValues)
    .values({ name: 'dashboard_url', value })
    .onConflictDoUpdate({ target: systemValues.name, set: { value } });
}

/** Where this database's dashboard was last started, for commands that print links to it. */
export async function dashboardUrl(): Promise<string> {
  const [row] = await db().select().from(systemValues).where(eq(systemValues.name, 'dashboard_url'));
  return publicUrl() ?? row?.value ?? `http://${DEFAULT_HOST}:${DEFAULT_WEB_PORT}`;
}
