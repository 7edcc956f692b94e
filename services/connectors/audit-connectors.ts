import { existsSync } from 'node:fs';
import { parse } from 'node:path';
import { readConfigFile } from '@/adapters/files/config-file';
import { loadSettings } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import type { Findings, ServerTools } from '@/core/connectors/audit/audit';
import { measureTools, readToolList } from '@/core/connectors/audit/tool-list';
import type { Connector, Skipped } from '@/core/connectors/connector';
import { tokenCounter } from '@/core/count-tokens';
import { SkillgaugeError } from '@/core/errors';
import { webUrl } from '@/core/tools/request-policy';
import { authorizeAdmin } from '@/services/authorize';
import { checkConnectors, findingsFor } from './check-connectors';

export interface Audit extends Findings {
  tokens: number;
  servers: ServerTools[];
  skipped: Skipped[];
}

/** Each target is a connector's name, a saved tool list or a server's URL. With none, it is the whole registry. */
export async function auditConnectors(actor: Actor, targets: string[]): Promise<Audit> {
  authorizeAdmin(actor, 'audit connectors');
  const registry = new Map(Object.entries(loadSettings().connectors));
  if (targets.length + registry.size === 0) {
    throw new SkillgaugeError(
      'invalid',
      'The registry is empty. Name a saved tool list or a URL, or use `mcp import`.',
    );
  }
  const live: Record<string, Connector> = {};
  const servers: ServerTools[] = [];
  for (const target of new Set(targets.length > 0 ? targets : registry.keys())) {
    const [connector, url] = [registry.get(target), webUrl(target)];
    if (connector) live[target] = connector;
    else if (url) live[url.host in live ? `${url.host} (${Object.keys(live).length + 1})` : url.host] = { url: target };
    else if (existsSync(target)) {
      servers.push(
        measureTools(parse(target).name, readToolList(readConfigFile(target), target), await tokenCounter()),
      );
    } else {
      const known = [...registry.keys()].join(', ') || 'none';
      throw new SkillgaugeError(
        'not_found',
        `"${target}" is not a file, URL or connector (the registry has: ${known}).`,
      );
    }
  }
  const checks = await checkConnectors(actor, live);
  servers.push(...checks.flatMap(({ listing }) => listing ?? []));
  const skipped = checks.flatMap(({ name, problem }) => (problem === null ? [] : { name, reason: problem }));
  if (servers.length === 0) {
    throw new SkillgaugeError('unavailable', skipped.map(({ name, reason }) => `${name}: ${reason}`).join('\n'));
  }
  const tokens = sum(servers.map((server) => server.tokens));
  return { tokens, servers, skipped, ...(await findingsFor(actor, servers)) };
}
