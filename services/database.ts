import { waitForDatabase } from '@/db/client';

/** Every process and thread calls this before its first service. Calling it again costs nothing. */
export function startDatabase(): Promise<void> {
  return waitForDatabase('command');
}

/** The same for a process that stays up, which waits longer, and for a database that does not listen yet. */
export function startServerDatabase(): Promise<void> {
  return waitForDatabase('server');
}

export { closeDatabase as stopDatabase, databaseLost as whenDatabaseIsLost } from '@/db/client';
