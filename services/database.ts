import type { SkillgaugeError } from '@/core/errors';
import { closeDatabase, databaseLost, waitForDatabase } from '@/db/client';

/** Every process and thread calls this before its first service. Calling it again costs nothing. */
export function startDatabase(): Promise<void> {
  return waitForDatabase('command');
}

/** The same for a process that stays up, which waits longer, and for a database that does not listen yet. */
export function startServerDatabase(): Promise<void> {
  return waitForDatabase('server');
}

/** With `stopNow`, an embedded server that nobody else uses does not linger for a next command. */
export function stopDatabase(options?: { stopNow?: boolean }): Promise<void> {
  return closeDatabase(options);
}

export function whenDatabaseIsLost(): Promise<SkillgaugeError> {
  return databaseLost();
}
