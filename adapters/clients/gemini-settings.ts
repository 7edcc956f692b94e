import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { readIfThere, writePrivately } from '@/adapters/files/config-file';
import { hasEnded } from '@/adapters/process-ended';
import { readConfig, serversIn, setInJsonc } from '@/core/connectors/clients/edit-config';
import type { Servers } from '@/core/connectors/clients/translate';
import { readJsonc } from '@/core/connectors/config-text';
import type { Skipped } from '@/core/connectors/connector';
import { asObject } from '@/core/json';

// Gemini CLI has no option for servers, and reads a system settings file only if root owns it. So the user's own
// settings hold the servers while it runs.

/** Tells our entries from the user's, also those that a killed launch left behind. */
const LENT = 'Added by skillgauge launch';
const AUTH = ['security', 'auth', 'selectedType'];
/** A Google sign-in ignores the base URL, so its calls would pass the gateway by. */
const API_KEY_AUTH = 'gemini-api-key';

/** The user's own sign-in and the launches that are under way. It is on disk, so that any process can undo them. */
const loanSchema = z.object({ auth: z.unknown().optional(), pids: z.array(z.number()) });
type Loan = z.output<typeof loanSchema>;

function places(): { file: string; loanFile: string } {
  const folder = join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');
  return { file: join(folder, 'settings.json'), loanFile: join(folder, 'skillgauge-launch.json') };
}

function readLoan(loanFile: string): Loan | undefined {
  return existsSync(loanFile) ? loanSchema.safeParse(readJsonc(readIfThere(loanFile), loanFile)).data : undefined;
}

function authOf(text: string, file: string): unknown {
  return AUTH.reduce((value: unknown, key) => asObject(value)[key], readConfig('gemini', text, file));
}

/** The settings as the user has them. What was changed meanwhile stays changed. */
function ownSettings(text: string, file: string, loan: Loan | undefined): string {
  const rest = Object.entries(serversIn('gemini', readConfig('gemini', text, file)))
    .filter(([, entry]) => asObject(entry).description === LENT)
    .reduce((left, [name]) => setInJsonc(left, ['mcpServers', name], undefined), text);
  return loan && authOf(rest, file) === API_KEY_AUTH ? setInJsonc(rest, AUTH, loan.auth) : rest;
}

/** Ends the launch `pid`, and puts the settings back if it was the last. `exact` spares them any reformatting. */
export function restoreGemini(pid: number, exact?: { lent: string; original: string }): void {
  const { file, loanFile } = places();
  const loan = readLoan(loanFile);
  const pids = loan?.pids.filter((other) => other !== pid && !hasEnded(other)) ?? [];
  if (pids.length > 0) {
    writePrivately(loanFile, JSON.stringify({ ...loan, pids }));
    return;
  }
  const now = readIfThere(file);
  const own = now === exact?.lent ? exact.original : ownSettings(now, file, loan);
  if (own !== now) writePrivately(file, own);
  rmSync(loanFile, { force: true });
}

export function lendToGemini(servers: Servers): { skipped: Skipped[]; cleanUp(): void } {
  const { file, loanFile } = places();
  // A loan is written before the settings and read after them, so lent settings are never taken for the user's.
  const text = readIfThere(file);
  const loan = readLoan(loanFile);
  const original = ownSettings(text.trim() === '' ? '{}\n' : text, file, loan);
  const own = serversIn('gemini', readConfig('gemini', original, file));
  const skipped: Skipped[] = [];
  let lent = setInJsonc(original, AUTH, API_KEY_AUTH);
  for (const [name, entry] of Object.entries(servers)) {
    if (Object.hasOwn(own, name))
      skipped.push({ name, reason: `Gemini CLI uses its own server of that name, from ${file}` });
    else lent = setInJsonc(lent, ['mcpServers', name], { ...entry, description: LENT });
  }
  const pids = [...(loan?.pids ?? []), process.pid];
  writePrivately(loanFile, JSON.stringify({ auth: authOf(original, file), pids } satisfies Loan));
  writePrivately(file, lent);
  return { skipped, cleanUp: () => restoreGemini(process.pid, { lent, original }) };
}
