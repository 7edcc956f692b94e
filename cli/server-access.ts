import { serverKey } from '@/adapters/env';
import type { ServerAccess } from '@/adapters/server/call-server';
import { SkillgaugeError } from '@/core/errors';

/** Checks `--server` and its key before any work is done. */
export function serverAccess(server: string): ServerAccess {
  if (!/^https?:\/\//i.test(server) || !URL.canParse(server)) {
    throw new SkillgaugeError('invalid', '--server must be a URL such as https://skillgauge.example.com.');
  }
  const key = serverKey();
  if (!key) throw new SkillgaugeError('invalid', '--server needs an API key in SKILLGAUGE_KEY.');
  return { server, key };
}
