import { isIP } from 'node:net';
import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { OIDC_VARIABLES, type OidcSettings, parseOidcSettings } from '@/core/access/oidc-settings';
import { SkillgaugeError } from '@/core/errors';
import { DEFAULT_GATEWAY_PORT, DEFAULT_HOST } from '@/core/ports';
import { LOG_LEVELS, type LogLevel } from './log';

/** A variable that is set to nothing counts as unset, as it does for most tools. */
function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

/** Holds the embedded database and the gateway's spool. */
export function dataFolder(): string {
  return resolve(variable('SKILLGAUGE_HOME') ?? envPaths('skillgauge', { suffix: '' }).data);
}

export function databaseUrl(): string | undefined {
  return variable('DATABASE_URL');
}

export function redisUrl(): string | undefined {
  return variable('REDIS_URL');
}

/** The API key that `--server` sends. */
export function serverKey(): string | undefined {
  return variable('SKILLGAUGE_KEY');
}

/**
 * The folder that holds `skillgauge.yaml`, skills and benchmarks. `--workspace` sets the variable, which is how threads
 * and the dashboard's bundle learn of it.
 */
export function workspaceRoot(): string {
  return resolve(variable('SKILLGAUGE_WORKSPACE') ?? '.');
}

/** Where people reach the dashboard, if that is not the address it listens on. */
export function publicUrl(): string | undefined {
  const url = variable('SKILLGAUGE_URL');
  if (url === undefined) return undefined;
  if (/^https?:\/\/[^/]+\/?$/i.test(url) && URL.canParse(url)) return new URL(url).origin;
  throw new SkillgaugeError('invalid', 'SKILLGAUGE_URL must look like https://skillgauge.example.com, with no path.');
}

/** Null where there is no single sign-on. */
export function oidcSettings(): OidcSettings | null {
  return parseOidcSettings(variable, publicUrl);
}

/** Unchecked, for a gateway, which needs none of the provider's settings. */
export function passwordsAreOff(): boolean {
  return variable('SKILLGAUGE_PASSWORDS')?.toLowerCase() === 'off';
}

export function passwordsAreOn(): boolean {
  const wanted = variable('SKILLGAUGE_PASSWORDS')?.toLowerCase() ?? 'on';
  if (wanted === 'on') return true;
  if (wanted !== 'off') throw new SkillgaugeError('invalid', 'SKILLGAUGE_PASSWORDS must be on or off.');
  if (oidcSettings()) return false;
  const advice = 'Set up single sign-on, starting with SKILLGAUGE_OIDC_ISSUER, or unset it.';
  throw new SkillgaugeError('invalid', `SKILLGAUGE_PASSWORDS=off would let in nobody but the owner. ${advice}`);
}

/** The reverse proxies whose `X-Forwarded-For` is trusted. */
export function trustedProxies(): string[] {
  const proxies =
    variable('SKILLGAUGE_TRUSTED_PROXIES')
      ?.split(/[\s,]+/)
      .filter(Boolean) ?? [];
  const wrong = proxies.find((proxy) => !isIP(proxy.replace(/\/\d{1,3}$/, '')));
  if (wrong === undefined) return proxies;
  const advice = 'SKILLGAUGE_TRUSTED_PROXIES must list addresses or ranges, such as 127.0.0.1,10.0.0.0/24';
  throw new SkillgaugeError('invalid', `${advice}, and "${wrong}" is neither.`);
}

/** True while serving the demo, whose every page must say so. */
export function isSampleData(): boolean {
  return variable('SKILLGAUGE_SAMPLE') === '1';
}

/** True in `serve`, whose worker shares this process's programs and variables. */
export function hasOwnWorker(): boolean {
  return variable('SKILLGAUGE_OWN_WORKER') === '1';
}

const DEFAULT_SPOOL_MB = 4096;

/** How much of the disk one gateway's spool may take while captures cannot be stored. */
export function spoolLimitBytes(): number {
  const megabytes = Number(variable('SKILLGAUGE_SPOOL_MB') ?? DEFAULT_SPOOL_MB);
  if (!(megabytes > 0))
    throw new SkillgaugeError('invalid', 'SKILLGAUGE_SPOOL_MB must be a number above 0, such as 500.');
  return megabytes * 1024 * 1024;
}

/** Short enough to shut down within the ten seconds that a container is given. */
const DEFAULT_GRACE_SECONDS = 7;

/** How long a server that is told to stop lets calls, uploads and jobs under way end. */
export function graceMs(defaultSeconds: number = DEFAULT_GRACE_SECONDS): number {
  const seconds = Number(variable('SKILLGAUGE_GRACE_SECONDS') ?? defaultSeconds);
  if (seconds >= 0 && seconds <= 86_400) return seconds * 1000;
  throw new SkillgaugeError('invalid', 'SKILLGAUGE_GRACE_SECONDS must be a number from 0 to 86400, such as 60.');
}

const DEFAULT_LOCK_SECONDS = 8;

/** How long a worker or a command may be silent before its work is taken from it. */
export function lockMs(): number {
  const seconds = Number(variable('SKILLGAUGE_LOCK_SECONDS') ?? DEFAULT_LOCK_SECONDS);
  if (seconds >= 1 && seconds <= 3600) return Math.round(seconds * 1000);
  throw new SkillgaugeError('invalid', 'SKILLGAUGE_LOCK_SECONDS must be a number from 1 to 3600, such as 30.');
}

export function logLevel(): LogLevel {
  const wanted = variable('SKILLGAUGE_LOG_LEVEL')?.toLowerCase() ?? 'info';
  const level = LOG_LEVELS.find((known) => known === wanted);
  if (level) return level;
  throw new SkillgaugeError('invalid', `SKILLGAUGE_LOG_LEVEL must be one of ${LOG_LEVELS.join(', ')}.`);
}

/** The gateway's address, for pages that show how to use it. `serve` sets it to where its own gateway listens. */
export function gatewayUrl(): string {
  return variable('SKILLGAUGE_GATEWAY_URL') ?? `http://${DEFAULT_HOST}:${DEFAULT_GATEWAY_PORT}`;
}

/** The `--host` of this process. `serve` and `web` set the variable, which is how the dashboard's bundle learns of it. */
export function listeningHost(): string {
  return variable('SKILLGAUGE_LISTENING_HOST') ?? DEFAULT_HOST;
}

/** Points this process, and the threads that it starts later, at the demo's folders and away from any real server. */
export function enterSampleMode(folders: { home: string; workspace: string }): void {
  process.env.SKILLGAUGE_HOME = folders.home;
  process.env.SKILLGAUGE_WORKSPACE = folders.workspace;
  process.env.SKILLGAUGE_SAMPLE = '1';
  const servers = ['DATABASE_URL', 'REDIS_URL', 'SKILLGAUGE_URL', 'SKILLGAUGE_GATEWAY_URL'];
  for (const name of [...servers, ...OIDC_VARIABLES, 'SKILLGAUGE_PASSWORDS']) delete process.env[name];
}
