import { randomBytes } from 'node:crypto';
import { db } from './client';
import { systemValues } from './schema/system-values';

const BYTES = { installation_id: 6, session_secret: 32, replay_secret: 32 };

/** A random value that the first process to ask for it settles for good. */
export async function generatedValue(name: keyof typeof BYTES): Promise<string> {
  const [row] = await db()
    .insert(systemValues)
    .values({ name, value: randomBytes(BYTES[name]).toString('hex') })
    .onConflictDoUpdate({ target: systemValues.name, set: { name } })
    .returning();
  return row?.value as string;
}
