import { LIMITS } from '@/core/limits';

/** JSON that arrives inside a string escapes the check on its record, and would overflow the stack of later steps. */
export function nestsTooDeep(value: unknown, room: number = LIMITS.nesting): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (room === 0) return true;
  return (Array.isArray(value) ? value : Object.values(value)).some((item) => nestsTooDeep(item, room - 1));
}
