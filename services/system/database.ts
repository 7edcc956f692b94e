import type { SkillgaugeError } from '@/core/errors';
import { closeDatabase, databaseLost, openDatabase } from '@/db/client';

/** Every process and thread calls this before its first service. Calling it again costs nothing. */
export function startDatabase(): Promise<void> {
  return openDatabase();
}

/** With `stopNow`, an embedded server that nobody else uses does not linger for a next command. */
export function stopDatabase(options?: { stopNow?: boolean }): Promise<void> {
  return closeDatabase(options);
}

export function whenDatabaseIsLost(): Promise<SkillgaugeError> {
  return databaseLost();
}
