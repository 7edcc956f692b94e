import type { Command } from 'commander';
import { addExamples } from '@/cli/options';
import { report } from '@/cli/output';
import { describeFindings, describeSession } from '@/cli/reporters/context';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { FindingQuery } from '@/core/captures/filters';
import { getFindings } from '@/services/context/get-findings';
import { getSessionContext } from '@/services/context/get-session-context';
import { startDatabase } from '@/services/database';

export function define(command: Command): void {
  command
    .option('--team <name>', 'only this team')
    .option('--project <name>', 'only this project')
    .option('--model <name>', 'only this model')
    .option('--from <time>', 'from this date or time')
    .option('--to <time>', 'up to this time, or to the end of this date')
    .option('--tz <zone>', 'the zone of dates (default: UTC)')
    .option('--session <id>', "show this session's context call by call instead")
    .option('--page <n>', 'which page of a long session')
    .action(async ({ session, ...query }: FindingQuery & { session?: string; page?: string }) => {
      await startDatabase();
      if (session === undefined) {
        const findings = await getFindings(LOCAL_ACTOR, query);
        return report(findings, () => describeFindings(findings));
      }
      const context = await getSessionContext(LOCAL_ACTOR, { ...query, session });
      report(context, () => describeSession(context));
    });
  addExamples(command, ['context', 'context --team support --from 2027-01-01', 'context --session 7f3a']);
}
