import { resolve } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { loadSettings } from '@/adapters/files/workspace';
import { findBenchmarkFiles } from '@/adapters/files/workspace-benchmarks';
import { dial } from '@/adapters/mcp/check-connector';
import { describeFailure } from '@/adapters/mcp/connect-client';
import { type LoginPrompt, logIn, logOut } from '@/adapters/mcp/log-in';
import type { Actor } from '@/core/access/actor';
import type { Connector } from '@/core/connectors/connector';
import { errorRedactor } from '@/core/connectors/hide-secrets';
import { hasAuthorization } from '@/core/connectors/login';
import { type RemoteEndpoint, resolveConnector } from '@/core/connectors/resolve-connector';
import { fillVariables } from '@/core/connectors/variables';
import { viewOf } from '@/core/connectors/view';
import { SkillgaugeError } from '@/core/errors';
import { createRedactor, type Redact } from '@/core/secrets/redact-values';
import { excerpt } from '@/core/text';
import { webUrl } from '@/core/tools/request-policy';
import { authorizeAdmin } from '@/services/authorize';

export interface LoggedIn {
  name: string;
  url: string;
  /** Null if the server still does not answer, for this `reason`. */
  tools: number | null;
  reason: string | null;
}

async function benchmarksConnectors(): Promise<[string, Connector][]> {
  const files = await findBenchmarkFiles();
  const read = await Promise.allSettled(files.map(({ path }) => readBenchmarkFile(resolve(workspaceRoot(), path))));
  return read
    .flatMap((file) => (file.status === 'fulfilled' ? file.value.benchmark.connectors : []))
    .flatMap(({ name, connector }): [string, Connector][] => (connector ? [[name, connector]] : []));
}

/** A name in the registry, or a URL, which gets the settings of the connector that has it. */
async function findConnector(target: string): Promise<[string, Connector]> {
  const registry = Object.entries(loadSettings().connectors);
  const named = registry.find(([name]) => name === target);
  if (named) return named;
  // A message shows a secret within a URL as its variable.
  const url = webUrl(fillVariables(target, process.env));
  if (url === null) {
    const known = registry.map(([name]) => name).join(', ') || 'none';
    throw new SkillgaugeError('not_found', `"${target}" is not a connector or URL (the registry has: ${known}).`);
  }
  const hasUrl = ([, connector]: [string, Connector]): boolean =>
    webUrl(fillVariables(connector.url ?? '', process.env))?.href === url.href;
  return registry.find(hasUrl) ?? (await benchmarksConnectors()).find(hasUrl) ?? [url.host, { url: target }];
}

function endpointOf(name: string, connector: Connector): { endpoint: RemoteEndpoint; hide: Redact } {
  const { endpoint, missing, secrets } = resolveConnector(connector, process.env);
  if (!('url' in endpoint)) {
    const advice = 'Only a server with a "url" has one; give this one its key under "env".';
    throw new SkillgaugeError('invalid', `${name} is a local command, and has no login. ${advice}`);
  }
  if (missing.length > 0) throw new SkillgaugeError('invalid', `${name} needs ${missing.join(', ')} to be set.`);
  if (!webUrl(endpoint.url)) throw new SkillgaugeError('invalid', `The url of ${name} is not an http(s):// address.`);
  const variable = connector.oauth?.client_secret_env;
  const redact = createRedactor([
    ...secrets,
    ...(variable ? [{ name: variable, value: process.env[variable] ?? '' }] : []),
  ]);
  return { endpoint, hide: (text) => errorRedactor(endpoint)(redact(text)) };
}

export async function logInToConnector(actor: Actor, target: string, prompt: LoginPrompt): Promise<LoggedIn> {
  authorizeAdmin(actor, 'log in to connectors');
  const [name, connector] = await findConnector(target);
  if (hasAuthorization(connector.headers)) {
    throw new SkillgaugeError('invalid', `${name} sends an Authorization header of its own. Remove that to log in.`);
  }
  const { endpoint, hide } = endpointOf(name, connector);
  await logIn(endpoint, connector.oauth ?? {}, prompt).catch((error: unknown) => {
    throw new SkillgaugeError(
      'unavailable',
      `The login to ${name} failed: ${excerpt(hide(describeFailure(error)), 1000)}`,
    );
  });
  const { tools, problem } = await dial(name, connector, workspaceRoot());
  return { name, url: viewOf(name, connector).target, tools: tools?.length ?? null, reason: problem };
}

export async function logOutOfConnector(
  actor: Actor,
  target: string,
): Promise<{ name: string; logged_out: boolean; revoked: boolean }> {
  authorizeAdmin(actor, 'log out of connectors');
  const [name, { headers: _, ...connector }] = await findConnector(target);
  return { name, ...(await logOut(endpointOf(name, connector).endpoint.url)) };
}
