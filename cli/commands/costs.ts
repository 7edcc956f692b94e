import { type Command, Option } from 'commander';
import { addExamples, wholeNumber } from '@/cli/options';
import { exactText, isJsonOutput, report } from '@/cli/output';
import { describeCosts, describeSessions, describeWhatIf } from '@/cli/reporters/costs';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { type CostFilterInput, costQuerySchema } from '@/core/captures/filters';
import { COST_GROUPS } from '@/core/captures/views';
import { parseInput } from '@/core/parse-input';
import { dearestSessions } from '@/services/costs/dearest-sessions';
import { forecastCosts } from '@/services/costs/forecast-costs';
import { exportCosts } from '@/services/costs/get-costs';
import { summarizeCosts } from '@/services/costs/summarize-costs';
import { whatIf } from '@/services/costs/what-if';
import { startDatabase } from '@/services/database';

type Options = CostFilterInput & { by: string; csv?: boolean; sessions?: number; on?: string; mcpServer?: string };

async function showCosts({ by, csv, sessions, on, mcpServer, ...filters }: Options): Promise<void> {
  const query = parseInput(costQuerySchema, { ...filters, server: mcpServer, group_by: by });
  await startDatabase();
  if (on !== undefined) {
    const answer = await whatIf(LOCAL_ACTOR, { ...query, on });
    report(answer, () => describeWhatIf(answer));
  } else if (sessions) {
    const found = await dearestSessions(LOCAL_ACTOR, { ...query, limit: sessions });
    report(found, () => describeSessions(found.items));
  } else if (csv && !isJsonOutput()) {
    const text = await exportCosts(LOCAL_ACTOR, query);
    process.stdout.write(exactText(text));
  } else {
    const summary = await summarizeCosts(LOCAL_ACTOR, query);
    const forecast = await forecastCosts(LOCAL_ACTOR, query);
    const { tables, ...figures } = summary;
    report({ rows: tables[0], ...figures, forecast }, () => describeCosts(query.group_by, summary, forecast));
  }
}

export function define(command: Command): void {
  command
    .option('--by <groups>', `any of ${COST_GROUPS.join(', ')}`, 'team')
    .option('--from <date>', 'a date or a time, inclusive (default: all time)')
    .option('--to <date>', 'a date, inclusive, or a time, exclusive')
    .option('--tz <zone>', 'the zone of dates and days, such as Europe/Paris or +05:45', 'UTC');
  for (const label of ['team', 'user', 'project', 'model', 'skill']) {
    command.option(`--${label} <name>`, `only this ${label}`);
  }
  command
    .option('--mcp-server <name>', 'only this MCP server')
    .option('--traffic <kind>', 'only real or benchmark traffic')
    .option('--failing', 'only failing captures')
    .addOption(new Option('--csv', 'print the rows as CSV').conflicts(['sessions', 'on']))
    .addOption(new Option('--sessions <count>', 'list the dearest sessions').argParser(wholeNumber(1)).conflicts('on'))
    .option('--on <model>', "price the same tokens at this model's prices")
    .action(showCosts);
  addExamples(command, [
    'costs --from 2027-01-01 --by team,skill',
    'costs --by day,team --tz Europe/Paris --csv > costs.csv',
    'costs --team support --on gpt-5.4-mini',
  ]);
}
