import { isDeepStrictEqual } from 'node:util';
import { workspaceRoot } from '@/adapters/env';
import { readIfThere, writePrivately } from '@/adapters/files/config-file';
import { loadSettings } from '@/adapters/files/workspace';
import { loginStatus, obstacleTo } from '@/adapters/mcp/check-connector';
import type { Relay } from '@/adapters/mcp/login-relay';
import type { Actor } from '@/core/access/actor';
import type { Client, Setting } from '@/core/connectors/clients/client';
import { readConfig, serversIn, withServers } from '@/core/connectors/clients/edit-config';
import { loginInClient, nameInClient, type Translation, translate } from '@/core/connectors/clients/translate';
import type { Connector, Skipped } from '@/core/connectors/connector';
import { liftInto } from '@/core/connectors/lift-secrets';
import { loginCommand } from '@/core/connectors/login';
import { resolveConnector } from '@/core/connectors/resolve-connector';
import { fillVariables } from '@/core/connectors/variables';
import { authorizeAdmin } from '@/services/authorize';

/** Keeps what `launch` sets apart from the user's own variables, such as the client's key. */
const CARRIED = 'SKILLGAUGE_MCP_';

export interface Export extends Translation {
  /** These servers alone, in the client's format. */
  config: string;
  /** The variables that stand for secrets which the registry has written out. */
  secrets: string[];
  /** The servers that the client must log in to by itself, since tokens are never exported. */
  logins: { name: string; how: string }[];
}

function setting(): Setting {
  return { workspace: workspaceRoot(), cwd: process.cwd(), has_shell: process.platform !== 'win32' };
}

/** The registry for a client. With `out` it is merged into that file, whose own servers win unless `replace`. */
export function exportConnectors(
  actor: Actor,
  client: Client,
  { out, replace }: { out?: string; replace?: boolean },
): Export {
  authorizeAdmin(actor, 'export connectors');
  const secrets = new Map<string, string>();
  const { servers, skipped } = translate(client, loadSettings().connectors, setting(), liftInto(secrets, CARRIED));
  if (out !== undefined) {
    const text = readIfThere(out);
    for (const [name, own] of Object.entries(serversIn(client, readConfig(client, text, out)))) {
      if (replace || !Object.hasOwn(servers, name) || isDeepStrictEqual(structuredClone(own), servers[name])) continue;
      delete servers[name];
      skipped.push({ name, reason: `${out} has another server of that name; --replace overwrites it` });
    }
    writePrivately(out, withServers(client, text, out, servers));
  }
  const config = withServers(client, '', client, servers);
  const logins = Object.entries(loadSettings().connectors).flatMap(([name, connector]) => {
    const { logged_in_at, problem } = loginStatus(name, connector);
    const hasLogin = (logged_in_at ?? problem) !== null && Object.hasOwn(servers, nameInClient(name));
    return hasLogin ? { name, how: loginInClient(client, name) } : [];
  });
  return { servers, skipped, config, secrets: [...secrets.keys()].filter((name) => config.includes(name)), logins };
}

export interface LaunchConnectors extends Translation {
  /** The variables that the client must be given. */
  env: Record<string, string>;
  notes: string[];
  close(): Promise<unknown>;
}

/** The connectors that a client started from this process can dial. One with a login is reached through a relay. */
export async function connectorsForLaunch(actor: Actor, client: Client): Promise<LaunchConnectors> {
  authorizeAdmin(actor, 'start a client');
  const unready: Skipped[] = [];
  const ready: Record<string, Connector> = {};
  const notes: string[] = [];
  const relays: Relay[] = [];
  for (const [name, connector] of Object.entries(loadSettings().connectors)) {
    const reason = obstacleTo(connector, workspaceRoot());
    const { endpoint } = resolveConnector(connector, process.env);
    const login = loginStatus(name, connector);
    if (reason !== null) unready.push({ name, reason });
    else if ('url' in endpoint && login.logged_in_at !== null) {
      const relay = await (await import('@/adapters/mcp/login-relay')).openRelay(name, endpoint);
      relays.push(relay);
      ready[name] = { ...relay.endpoint, load: connector.load };
    } else {
      ready[name] = connector;
      if (login.problem) notes.push(`${name} needs a login, unless ${client} has one: run \`${loginCommand(name)}\`.`);
    }
  }
  const texts = new Map<string, string>();
  const carry = liftInto(texts, CARRIED);
  const { servers, skipped } = translate(client, ready, { ...setting(), carry }, carry);
  const env: Record<string, string> = {};
  for (const [name, text] of texts) env[name] = fillVariables(text, { ...process.env, ...env });
  return {
    servers,
    skipped: [...unready, ...skipped],
    env,
    notes,
    close: () => Promise.all(relays.map((relay) => relay.close())),
  };
}
