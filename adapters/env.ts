import { resolve } from 'node:path';
import envPaths from 'env-paths';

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

/** `--workspace` sets the variable, which is how threads and the dashboard's bundle learn of it. */
export function workspaceFolder(): string {
  return resolve(variable('SKILLGAUGE_WORKSPACE') ?? '.');
}

/** Where people reach the dashboard, if that is not the address it listens on. */
export function publicUrl(): string | undefined {
  return variable('SKILLGAUGE_URL');
}

/** True while serving the demo, whose every page must say so. */
export function isSampleData(): boolean {
  return variable('SKILLGAUGE_SAMPLE') === '1';
}
