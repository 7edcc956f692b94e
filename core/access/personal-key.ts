// Apart from api-key.ts, whose schema would bring zod into the browser.

/**
 * Nothing tells us when an identity provider shuts an account. So the keys of someone who signs in through one stop
 * working this long after their last sign-in, until their next.
 */
export const KEY_LAPSE_DAYS = 30;

/** How such a key's refusal begins. A command that sends logs waits it out, whereas it ends on a revoked key. */
export const KEY_PAUSED = 'This Skillgauge key is paused';

/** The line that keeps a machine's agent logs flowing to a server. `server` is an origin. */
export function sendLogsCommands(key: string, server: string): { posix: string; powershell: string } {
  // A shell would take the brackets of an IPv6 address for a pattern.
  const address = /^[\w.:/-]+$/.test(server) ? server : `'${server.replaceAll("'", '%27')}'`;
  const command = `skillgauge import --agent-logs --watch --server ${address}`;
  return { posix: `SKILLGAUGE_KEY=${key} ${command}`, powershell: `$env:SKILLGAUGE_KEY='${key}'; ${command}` };
}
