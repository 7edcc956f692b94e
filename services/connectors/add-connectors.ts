import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { workspaceRoot } from '@/adapters/env';
import { readConfigFile, readIfThere } from '@/adapters/files/config-file';
import { loadSettings } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';
import { type Connector, envOf, type Skipped } from '@/core/connectors/connector';
import { addToRegistry } from '@/core/connectors/edit-registry';
import { liftInto, liftSecrets } from '@/core/connectors/lift-secrets';
import { PRESETS } from '@/core/connectors/presets';
import { type ClientServer, readClientConfig } from '@/core/connectors/read-client-config';
import { viewOf } from '@/core/connectors/view';
import { SkillgaugeError } from '@/core/errors';
import { SETTINGS_FILE, settingsSchema } from '@/core/settings/settings';
import { readYaml } from '@/core/yaml/read-yaml';
import { authorizeAdmin } from '@/services/authorize';

export interface Additions {
  added: { name: string; needs: string[]; ignored: string[] }[];
  /** In the registry already, just like this. */
  unchanged: string[];
  skipped: Skipped[];
  /** The variables that now stand for secrets which the file had written out. */
  secrets: string[];
}

function endpointOf({ load: _, description: __, oauth: ___, ...connector }: Connector): object {
  return { ...connector, env: envOf(connector) };
}

function addServers(servers: ClientServer[], skipped: Skipped[]): Additions {
  const registry = new Map(Object.entries(loadSettings().connectors));
  const result: Additions = { added: [], unchanged: [], skipped, secrets: [] };
  const added: Record<string, Connector> = {};
  // A variable that another connector uses holds that one's secret, which must not be sent to a new server.
  const others = [...registry].filter(([name]) => !servers.some((server) => server.name === name));
  const inUse = [...others, ...servers.map(({ name, connector }) => [name, connector] as const)];
  const secrets = new Map(
    inUse.flatMap(([name, connector]) => viewOf(name, connector).needs.map((need) => [need, ''])),
  );
  const knownFirst = servers.toSorted((a, b) => Number(registry.has(b.name)) - Number(registry.has(a.name)));
  for (const { name, connector: given, ignored } of knownFirst) {
    const connector = liftSecrets(name, given, liftInto(secrets));
    const earlier = registry.get(name);
    if (earlier === undefined) {
      const needs = [...viewOf(name, connector).needs, connector.oauth?.client_secret_env ?? []].flat();
      added[name] = connector;
      result.added.push({ name, needs, ignored });
      result.secrets.push(...needs.filter((need) => secrets.get(need) && !result.secrets.includes(need)));
    } else if (isDeepStrictEqual(endpointOf(earlier), endpointOf(connector))) result.unchanged.push(name);
    else {
      skipped.push({ name, reason: `${SETTINGS_FILE} has another connector of that name` });
      for (const need of viewOf(name, earlier).needs) secrets.set(need, '');
    }
  }
  if (result.added.length === 0) return result;

  const file = join(workspaceRoot(), SETTINGS_FILE);
  const text = addToRegistry(readIfThere(file), added);
  // Throws, before anything is written, if the edit has broken the file.
  readYaml(text, SETTINGS_FILE, settingsSchema);
  writeFileAtomic.sync(file, text);
  return result;
}

/** Adds the servers of a client's config to the registry. */
export function importConnectors(actor: Actor, file: string): Additions {
  authorizeAdmin(actor, 'add connectors');
  const { servers, skipped } = readClientConfig(readConfigFile(file), file, workspaceRoot());
  return addServers(servers, skipped);
}

export function addPresets(actor: Actor, names: string[]): Additions {
  authorizeAdmin(actor, 'add connectors');
  const servers = [...new Set(names)].map((name) => {
    const connector = Object.hasOwn(PRESETS, name) && PRESETS[name];
    if (connector) return { name, connector, ignored: [] };
    throw new SkillgaugeError('not_found', `There is no preset "${name}". Use ${Object.keys(PRESETS).join(', ')}.`);
  });
  return addServers(servers, []);
}
