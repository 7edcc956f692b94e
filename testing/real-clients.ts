import { execFileSync, type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { CLIENTS } from '@/core/agents/clients';
import type { ClientName } from '@/core/clients/profiles';
import { installPeer, peerEnvironment } from './peers';
import type { ScriptedModel } from './scripted-model';
import { tempFolder } from './temp-folder';

/** Each with the model that it picks by itself. opencode has none of its own, and Gemini CLI routes among several. */
export const REAL_CLIENTS: Record<ClientName, { version: string; model: string }> = {
  'claude-code': { version: '2.1.358', model: 'claude-opus-5-6' },
  codex: { version: '0.177.4', model: 'gpt-6.3-astra' },
  gemini: { version: '0.72.0', model: 'gemini-3.1-pro-preview' },
  opencode: { version: '1.19.5', model: 'claude-opus-5-6' },
};

/** Downloads a client unless it is there from an earlier time, and gives its `node_modules`. */
export function downloadClient(name: ClientName): string {
  return installPeer(`${CLIENTS[name].package}@${REAL_CLIENTS[name].version}`);
}

/** A `PATH` that finds the copy of the client in `modules`, from `downloadClient`. */
export function clientPath(name: ClientName, modules: string): string {
  // Its own install script puts the program for this system in place.
  execFileSync('npm', ['rebuild', '--offline', CLIENTS[name].package], {
    cwd: dirname(modules),
    env: peerEnvironment(),
    stdio: 'pipe',
  });
  const bin = tempFolder();
  symlinkSync(process.execPath, join(bin, 'node'));
  return [join(modules, '.bin'), bin, '/usr/bin', '/bin'].join(delimiter);
}

/** Points the three built-in providers at a scripted model. */
export function providerVariables({ url }: ScriptedModel): Record<string, string> {
  const keys = { OPENAI_API_KEY: 'dummy', ANTHROPIC_API_KEY: 'dummy', GEMINI_API_KEY: 'dummy' };
  return { ...keys, OPENAI_BASE_URL: `${url}/v1`, ANTHROPIC_BASE_URL: url, GOOGLE_GEMINI_BASE_URL: url };
}

/** Postgres refuses root, so the user is mapped back once loopback is up. */
const SEAL = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec unshare --map-user=1000 --map-group=1000 "$@"';

/** Runs a TypeScript file on Linux, in a network that has nothing but loopback. Gives its output, and throws if it fails. */
export function runWithoutNetwork(script: string, args: string[], stdio: SpawnSyncOptions['stdio']): string {
  const command = [process.execPath, ...process.execArgv, script, ...args];
  const { status, stdout, error } = spawnSync('unshare', ['-rn', 'sh', '-c', SEAL, 'sh', ...command], { stdio });
  if (status !== 0) throw error ?? new Error(`${script} failed, or could not be given a network of its own.`);
  return String(stdout ?? '');
}
