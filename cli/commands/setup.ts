import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Argument, type Command } from 'commander';
import which from 'which';
import { CLIENT_NAMES, type ClientName, clientFolders } from '@/adapters/clients/client-folders';
import { backUpFolder, compareFolder, writeFolder } from '@/adapters/files/install-folder';
import { packagePath } from '@/adapters/package-files';
import { addExamples } from '@/cli/options';
import { paragraphs, report, safeText } from '@/cli/output';
import { SkillgaugeError } from '@/core/errors';
import type { SkillFile } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { OWN_SKILL } from '@/core/workspace/starter-files';

interface Installed {
  client: ClientName;
  path: string;
  status: 'installed' | 'replaced' | 'unchanged';
  /** Where the folder that it replaced is kept. */
  backup: string | null;
}

async function install(client: ClientName, files: SkillFile[]): Promise<Installed> {
  const path = join(clientFolders(client).skills, OWN_SKILL);
  const state = await compareFolder(path, files);
  if (state === 'same') return { client, path, status: 'unchanged', backup: null };
  const backup = state === 'different' ? await backUpFolder(path) : null;
  await writeFolder(path, files, backup !== null);
  return { client, path, status: backup ? 'replaced' : 'installed', backup };
}

function describe({ client, path, status, backup }: Installed): string {
  const done = status === 'unchanged' ? `${path} is up to date` : `installed ${path}`;
  const kept = backup ? ` What was there is kept in ${backup}.` : '';
  return safeText(`${clientFolders(client).title}: ${done}.${kept}`);
}

async function setup(named: ClientName[]): Promise<void> {
  const clients = named.length > 0 ? named : CLIENT_NAMES.filter((client) => existsSync(clientFolders(client).home));
  if (clients.length === 0) {
    throw new SkillgaugeError('not_found', `Found no coding agent here. Name one of: ${CLIENT_NAMES.join(', ')}.`);
  }
  const content = await readFile(packagePath('skills', OWN_SKILL, SKILL_FILE));
  const installed: Installed[] = [];
  for (const client of new Set(clients)) {
    installed.push(await install(client, [{ path: SKILL_FILE, content, executable: false }]));
  }
  const isOnPath = (await which('skillgauge', { nothrow: true })) !== null;
  report({ installed }, () =>
    paragraphs([
      installed.map(describe),
      [
        !isOnPath && 'The skill runs "skillgauge", which is not on your PATH. In a clone, "npm link" puts it there.',
        'Start the agent in the folder with your skills, and ask: "Why does my skill fail? Fix it."',
      ],
    ]),
  );
}

export function define(command: Command): void {
  const clients = new Argument('[client...]', 'without one, each that has been used on this machine');
  command.addArgument(clients.choices(CLIENT_NAMES)).action(setup);
  addExamples(command, ['setup', 'setup claude codex']);
}
