import type { Command } from 'commander';
import { addConfirmOptions, type ConfirmOptions, confirmed } from '@/cli/confirm';
import { addExamples } from '@/cli/options';
import { report, safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { describePeriod, describeRetention } from '@/core/erasure/wording';
import { startDatabase } from '@/services/database';
import { expireContent } from '@/services/erasure/expire-content';
import { listRetention, setRetention } from '@/services/erasure/retention';

export function define(command: Command): void {
  command.hook('preAction', startDatabase);
  command
    .command('list')
    .description('Show how long each team keeps content')
    .action(async () => {
      const periods = await listRetention(LOCAL_ACTOR);
      const rows = periods.map(({ team, days }) => [team, describePeriod(days)]);
      report(periods, () => (rows.length > 0 ? table(['Team', 'Keeps content'], rows) : 'There is no team yet.'));
    });
  addConfirmOptions(command.command('set'))
    .description("Set a team's period, and drop the content that is older")
    .argument('<team>', "the team's name")
    .argument('<days>', 'a number of days, or "off" to keep content for ever')
    .action(async (team: string, period: string, options: ConfirmOptions) => {
      const days = /^\d+$/.test(period) ? Number(period) : period;
      const change = await confirmed(
        { ...options, yes: options.yes || days === 'off' },
        (confirm) => setRetention(LOCAL_ACTOR, { team, days, confirm }),
        describeRetention,
      );
      if (change.saved) await expireContent(LOCAL_ACTOR, change.team);
      report(change, () => safeText(describeRetention(change).join('\n')));
    });
  addExamples(command, ['retention list', 'retention set support 30', 'retention set support off']);
}
