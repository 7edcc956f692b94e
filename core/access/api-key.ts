import { z } from 'zod';
import { ROLES, type Role } from './actor';
import { nameSchema } from './fields';

export const newKeySchema = z.object({
  team: nameSchema,
  role: z.enum(ROLES).default('member'),
  name: nameSchema.optional(),
  /** The email address of the person that it belongs to. */
  user: z.string().trim().optional(),
});

/**
 * Nothing tells us when an identity provider shuts an account. So the keys of someone who signs in through one stop
 * working this long after their last sign-in, until their next.
 */
export const KEY_LAPSE_DAYS = 30;

/** The line that keeps a machine's agent logs flowing to a server. `server` is an origin. */
export function sendLogsCommands(key: string, server: string): { posix: string; powershell: string } {
  // A shell would take the brackets of an IPv6 address for a pattern.
  const address = /^[\w.:/-]+$/.test(server) ? server : `'${server.replaceAll("'", '%27')}'`;
  const command = `skillgauge import --agent-logs --watch --server ${address}`;
  return { posix: `SKILLGAUGE_KEY=${key} ${command}`, powershell: `$env:SKILLGAUGE_KEY='${key}'; ${command}` };
}

/** All that is kept of a key. */
export interface ApiKey {
  id: string;
  prefix: string;
  name: string | null;
  team: string;
  role: Role;
  /** The person that it belongs to, as its captures are labelled. */
  user: string | null;
  created_by: string | null;
  created_at: Date;
  last_used_at: Date | null;
}
