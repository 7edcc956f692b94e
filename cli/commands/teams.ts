import { Argument, type Command } from 'commander';
import { addExamples } from '@/cli/options';
import { report } from '@/cli/output';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { startDatabase } from '@/services/database';
import { listTeams, type Team } from '@/services/teams/list-teams';
import { setKeepContent } from '@/services/teams/set-keep-content';

function describe(teams: Team[]): string {
  return table(
    ['Team', 'Keeps'],
    teams.map(({ name, keep_content }) => [name, keep_content ? 'content and usage' : 'usage only']),
  );
}

export function define(command: Command): void {
  command.hook('preAction', startDatabase);
  command
    .command('list')
    .description('List the teams')
    .action(async () => report(await listTeams(LOCAL_ACTOR), describe));
  command
    .command('keep')
    .description("Choose what is kept of a team's captures from now on")
    .argument('<team>', "the team's name")
    .addArgument(new Argument('<what>', 'their content too, or their usage only').choices(['content', 'usage']))
    .action(async (name: string, what: string) => {
      report(await setKeepContent(LOCAL_ACTOR, name, what === 'content'), (team) => describe([team]));
    });
  addExamples(command, ['teams list', 'teams keep legal usage']);
}
