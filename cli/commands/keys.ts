import { type Command, Option } from 'commander';
import { addExamples } from '@/cli/options';
import { dayOf, isJsonOutput, note, report, safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { LOCAL_ACTOR, ROLES, type Role } from '@/core/access/actor';
import type { ApiKey } from '@/core/access/api-key';
import { createKey, listKeys, revokeKey } from '@/services/access/keys';
import { startDatabase } from '@/services/database';

function keyTable(keys: ApiKey[]): string {
  if (keys.length === 0) return 'No keys yet. Make one with: skillgauge keys create --team NAME';
  return table(
    ['Key', 'Team', 'Role', 'Name', 'Person', 'Created', 'Last used'],
    keys.map((key) => [
      key.prefix,
      key.team,
      key.role,
      key.name ?? '',
      key.user ?? '',
      dayOf(key.created_at),
      dayOf(key.last_used_at),
    ]),
  );
}

export function define(command: Command): void {
  command.hook('preAction', startDatabase);

  command
    .command('create')
    .description('Make a key, and its team if that is new')
    .requiredOption('--team <team>', 'the team that the key acts for')
    .addOption(new Option('--role <role>', 'an admin sees every team').choices(ROLES).default('member'))
    .option('--name <name>', 'what the key is for')
    .option('--user <email>', 'the person that it belongs to: it labels their captures, and ends with their account')
    .action(async (options: { team: string; role: Role; name?: string; user?: string }) => {
      const created = await createKey(LOCAL_ACTOR, options);
      report(created, () => created.key);
      if (!isJsonOutput()) note(`This ${created.role} key of the team "${created.team}" is shown only once.`);
    });

  command
    .command('list')
    .description('List the keys by their first characters')
    .action(async () => report(await listKeys(LOCAL_ACTOR), keyTable));

  command
    .command('revoke')
    .description('Revoke a key permanently')
    .argument('<key>', 'the key, its first characters as listed, or its id')
    .action(async (which: string) => {
      const key = await revokeKey(LOCAL_ACTOR, which);
      report(key, () => safeText(`Revoked ${key.prefix} of the team "${key.team}".`));
    });

  addExamples(command, [
    'keys create --team shop --role ingest --name ci',
    'keys create --team shop --role ingest --user dev@example.com',
    'keys list',
    'keys revoke sgk_3fa85f64',
  ]);
}
