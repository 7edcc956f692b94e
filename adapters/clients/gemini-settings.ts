import { homedir } from 'node:os';
import { join } from 'node:path';
import { readIfThere, writePrivately } from '@/adapters/files/config-file';
import { readConfig, serversIn, setInJsonc } from '@/core/connectors/clients/edit-config';
import type { Servers } from '@/core/connectors/clients/translate';
import type { Skipped } from '@/core/connectors/connector';
import { asObject } from '@/core/json';

// Gemini CLI has no option for servers, and reads a system settings file only if root owns it. So the user's own
// settings hold the servers while it runs.

/** Tells our entries from the user's, also those that a killed launch left behind. */
const LENT = 'Added by skillgauge launch';
const AUTH = ['security', 'auth', 'selectedType'];
/** A Google sign-in ignores the base URL, so its calls would pass the gateway by. */
const API_KEY_AUTH = 'gemini-api-key';

function authOf(text: string, file: string): unknown {
  return AUTH.reduce((value: unknown, key) => asObject(value)[key], readConfig('gemini', text, file));
}

function withoutLent(text: string, file: string): string {
  return Object.entries(serversIn('gemini', readConfig('gemini', text, file)))
    .filter(([, entry]) => asObject(entry).description === LENT)
    .reduce((rest, [name]) => setInJsonc(rest, ['mcpServers', name], undefined), text);
}

export function lendToGemini(servers: Servers): { skipped: Skipped[]; cleanUp(): void } {
  const file = join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', 'settings.json');
  const original = withoutLent(readIfThere(file).trim() === '' ? '{}\n' : readIfThere(file), file);
  const own = serversIn('gemini', readConfig('gemini', original, file));
  const skipped: Skipped[] = [];
  let lent = setInJsonc(original, AUTH, API_KEY_AUTH);
  for (const [name, entry] of Object.entries(servers)) {
    if (Object.hasOwn(own, name))
      skipped.push({ name, reason: `Gemini CLI uses its own server of that name, from ${file}` });
    else lent = setInJsonc(lent, ['mcpServers', name], { ...entry, description: LENT });
  }
  writePrivately(file, lent);

  function cleanUp(): void {
    const now = readIfThere(file);
    // Settings that were changed meanwhile stay changed.
    const rest = withoutLent(now, file);
    const restored = authOf(rest, file) === API_KEY_AUTH ? setInJsonc(rest, AUTH, authOf(original, file)) : rest;
    writePrivately(file, now === lent ? original : restored);
  }
  return { skipped, cleanUp };
}
