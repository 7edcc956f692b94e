import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { nodeCommand } from '@/adapters/node-command';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { Connector } from '@/core/connectors/connector';
import { addToRegistry } from '@/core/connectors/edit-registry';
import { SETTINGS_FILE } from '@/core/settings/settings';
import { checkConnectors } from '@/services/connectors/check-connectors';

/** Registers and audits the servers that the sample traffic carries, and one that lacks its key. */
export async function auditServers(workspace: string): Promise<void> {
  const { args, env } = nodeCommand('demo/traffic/sample-server.process');
  const server = (name: string): Connector => ({ command: process.execPath, args: [...args, name], env });
  const registry = {
    wiki: server('wiki'),
    calendar: { ...server('calendar'), load: 'deferred' as const },
    payroll: { ...server('payroll'), env: ['SAMPLE_PAYROLL_KEY'] },
  };
  const file = join(workspace, SETTINGS_FILE);
  await writeFile(file, addToRegistry(await readFile(file, 'utf8'), registry));
  await checkConnectors(LOCAL_ACTOR);
}
