import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { readIfThere, writePrivately } from '@/adapters/files/config-file';
import { readConfig, serversIn, setInJsonc } from '@/core/connectors/clients/edit-config';
import type { Servers } from '@/core/connectors/clients/translate';
import type { Skipped } from '@/core/connectors/connector';

// Gemini CLI has no option for servers or for its sign-in, and reads a system settings file only if root owns it. So a
// launch gives it a home of its own: a changed copy of the user's settings, among links to everything else.

const FOLDER = '.gemini';
const SETTINGS = 'settings.json';
/** A Google sign-in ignores the base URL, so its calls would bypass the gateway. */
export const API_KEY_AUTH = 'gemini-api-key';

function ownHome(): string {
  return resolve(process.env.GEMINI_CLI_HOME || homedir());
}

export function geminiSettingsFile(folder: string = ownHome()): string {
  return join(folder, FOLDER, SETTINGS);
}

function linkAll(from: string, to: string, except: string): void {
  for (const name of readdirSync(from)) if (name !== except) symlinkSync(join(from, name), join(to, name));
}

/** Copies back what Gemini CLI created or wrote over a link, such as its list of projects. */
function keepNewState(temporary: string, own: string): void {
  for (const entry of readdirSync(temporary, { withFileTypes: true })) {
    if (entry.isSymbolicLink() || entry.name.startsWith(SETTINGS)) continue;
    cpSync(join(temporary, entry.name), join(own, entry.name), { recursive: true });
  }
}

export function makeGeminiHome(servers: Servers): { home: string; skipped: Skipped[]; cleanUp(): void } {
  const file = geminiSettingsFile();
  const text = readIfThere(file).trim() || '{}';
  const own = serversIn('gemini', readConfig('gemini', text, file));
  const skipped: Skipped[] = [];
  let settings = setInJsonc(text, ['security', 'auth', 'selectedType'], API_KEY_AUTH);
  for (const [name, entry] of Object.entries(servers)) {
    if (Object.hasOwn(own, name))
      skipped.push({ name, reason: `Gemini CLI uses its own server of that name, from ${file}` });
    else settings = setInJsonc(settings, ['mcpServers', name], entry);
  }

  const folder = join(ownHome(), FOLDER);
  // Its sessions are written there, and must outlast a launch that is killed.
  mkdirSync(join(folder, 'tmp'), { recursive: true, mode: 0o700 });
  const home = mkdtempSync(join(tmpdir(), 'skillgauge-launch-'));
  writePrivately(geminiSettingsFile(home), settings);
  linkAll(ownHome(), home, FOLDER);
  linkAll(folder, join(home, FOLDER), SETTINGS);
  const cleanUp = (): void => {
    keepNewState(join(home, FOLDER), folder);
    rmSync(home, { recursive: true, force: true });
  };
  return { home, skipped, cleanUp };
}
