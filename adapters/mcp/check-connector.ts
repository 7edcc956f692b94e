import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import which from 'which';
import type { Connector } from '@/core/connectors/connector';
import { errorRedactor } from '@/core/connectors/hide-secrets';
import { hasAuthorization, loginProblem } from '@/core/connectors/login';
import { resolveConnector } from '@/core/connectors/resolve-connector';
import { messageOf } from '@/core/errors';
import { createRedactor } from '@/core/secrets/redact-values';
import { webUrl } from '@/core/tools/request-policy';
import type { ToolSpec } from '@/core/tools/tool-source';
import { readLoginFile } from './logins';

export function isInstalled(command: string, cwd: string, path: string = process.env.PATH ?? ''): boolean {
  const folders = path.split(delimiter).map((folder) => resolve(cwd, folder));
  const wanted = /[/\\]/.test(command) ? resolve(cwd, command) : command;
  return which.sync(wanted, { path: folders.join(delimiter), nothrow: true }) !== null;
}

/** Why this process cannot dial the connector, as far as that shows without trying. Null if nothing is in the way. */
export function obstacleTo(connector: Connector, workspace: string): string | null {
  const { endpoint, missing, secrets } = resolveConnector(connector, process.env);
  if (missing.length > 0) return `${missing.join(', ')} ${missing.length > 1 ? 'are' : 'is'} not set`;
  if ('url' in endpoint) return webUrl(endpoint.url) ? null : 'its url is not an http:// or https:// address';
  const redact = (text: string): string => errorRedactor(endpoint)(createRedactor(secrets)(text));
  const cwd = resolve(workspace, endpoint.cwd);
  if (!existsSync(cwd)) return redact(`its folder ${cwd} does not exist`);
  if (isInstalled(endpoint.command, cwd, endpoint.env.PATH)) return null;
  return redact(`the command "${endpoint.command}" was not found`);
}

export interface LoginStatus {
  /** In milliseconds since 1970. Null without a login. */
  logged_in_at: number | null;
  /** Set if it has no login, and is known to need one: it has asked for one before, or has `oauth` settings. */
  problem: string | null;
}

/** Asks no server. `target` is what `mcp login` takes for this connector. */
export function loginStatus(target: string, connector: Connector): LoginStatus {
  const { endpoint } = resolveConnector(connector, process.env);
  if (!('url' in endpoint) || !webUrl(endpoint.url) || hasAuthorization(endpoint.headers))
    return { logged_in_at: null, problem: null };
  const file = readLoginFile(endpoint.url);
  const { logged_in_at = null, refresh_token, expires_at = Infinity } = file?.login ?? {};
  if (logged_in_at !== null && (refresh_token || Date.now() < expires_at)) return { logged_in_at, problem: null };
  return { logged_in_at: null, problem: file || connector.oauth ? loginProblem(target) : null };
}

export type Dialled = { tools: ToolSpec[]; problem: null } | { tools: null; problem: string };

/** Starts or calls the connector, asks for its tools and closes it again. */
export async function dial(name: string, connector: Connector, folder: string, timeout_ms?: number): Promise<Dialled> {
  const problem = obstacleTo(connector, folder);
  if (problem !== null) return { tools: null, problem };
  const { openConnector } = await import('./open-connector');
  const { endpoint, secrets } = resolveConnector(connector, process.env);
  try {
    const source = await openConnector({ name, endpoint, folder, timeout_ms }, createRedactor(secrets));
    await source.close?.();
    return { tools: source.tools, problem: null };
  } catch (error) {
    return { tools: null, problem: messageOf(error).replace(/^The connector "[^"]+" could not be opened: /, '') };
  }
}
