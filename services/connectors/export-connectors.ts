import { isDeepStrictEqual } from 'node:util';
import { workspaceRoot } from '@/adapters/env';
import { readIfThere, writePrivately } from '@/adapters/files/config-file';
import { loadSettings } from '@/adapters/files/workspace';
import { obstacleTo } from '@/adapters/mcp/check-connector';
import type { Actor } from '@/core/access/actor';
import type { Client, Setting } from '@/core/connectors/clients/client';
import { readConfig, serversIn, withServers } from '@/core/connectors/clients/edit-config';
import { type Translation, translate } from '@/core/connectors/clients/translate';
import type { Skipped } from '@/core/connectors/connector';
import { liftInto } from '@/core/connectors/lift-secrets';
import { fillVariables } from '@/core/connectors/variables';
import { authorizeAdmin } from '@/services/authorize';

/** Keeps what `launch` sets apart from the user's own variables, such as the client's key. */
const CARRIED = 'SKILLGAUGE_MCP_';

export interface Export extends Translation {
  /** These servers alone, in the client's format. */
  config: string;
  /** The variables that stand for secrets which the registry has written out. */
  secrets: string[];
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
  return { servers, skipped, config, secrets: [...secrets.keys()].filter((name) => config.includes(name)) };
}

/** The connectors that a client started from this process can dial, with the variables that it must be given. */
export function connectorsForLaunch(actor: Actor, client: Client): Translation & { env: Record<string, string> } {
  authorizeAdmin(actor, 'start a client');
  const unready: Skipped[] = [];
  const ready = Object.entries(loadSettings().connectors).filter(([name, connector]) => {
    const reason = obstacleTo(connector, workspaceRoot());
    if (reason !== null) unready.push({ name, reason });
    return reason === null;
  });
  const texts = new Map<string, string>();
  const carry = liftInto(texts, CARRIED);
  const { servers, skipped } = translate(client, Object.fromEntries(ready), { ...setting(), carry }, carry);
  const env: Record<string, string> = {};
  for (const [name, text] of texts) env[name] = fillVariables(text, { ...process.env, ...env });
  return { servers, skipped: [...unready, ...skipped], env };
}
