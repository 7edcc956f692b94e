import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { dataFolder } from '@/adapters/env';

/** A folder for each destination, so that what was meant for one server never goes to another. */
export function spoolRoot(server?: string): string {
  if (!server) return join(dataFolder(), 'spool', 'database');
  const address = new URL(server).href.replace(/\/+$/, '');
  return join(dataFolder(), 'spool', `server-${createHash('sha256').update(address).digest('hex').slice(0, 16)}`);
}

/** Those of `proxy --server`. */
export async function serverSpoolRoots(): Promise<string[]> {
  const folder = join(dataFolder(), 'spool');
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => name.startsWith('server-')).map((name) => join(folder, name));
}
