import type { Command } from 'commander';
import pc from 'picocolors';
import { nextCommand } from '@/cli/next-command';
import { addExamples, wholeNumber } from '@/cli/options';
import { oneLine, paragraphs, report } from '@/cli/output';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { FailureGroup } from '@/core/failures/cause';
import type { SignalGroup, SignalGroups } from '@/core/failures/signal-groups';
import { causeContext, causeTitle, reachOf, signalTitle } from '@/core/failures/wording';
import { formatCount, plural } from '@/core/format/number';
import { excerpt } from '@/core/text';
import { rereadSome } from '@/services/captures/analysis/refresh-sessions';
import { startDatabase } from '@/services/database';
import { type FailureQuery, pageFailureGroups } from '@/services/failures/list-failure-groups';
import { listSignalGroups } from '@/services/failures/list-signal-groups';

const PAGE_SIZE = 500;
const SHOWN = 20;

type Options = Omit<FailureQuery, 'limit'> & { all?: boolean; limit?: number };

function figures(group: FailureGroup | SignalGroup, count: string): string {
  const parts = [count, reachOf(group), group.trend, `last ${group.last_seen.slice(0, 10)}`, `team ${group.team}`];
  return pc.dim(`  ${oneLine(parts.filter(Boolean).join(' · '))}`);
}

function fixHint({ id, skill }: FailureGroup | SignalGroup): string[] {
  return skill === null ? [] : [pc.dim(`  For a tested fix: ${nextCommand(`propose ${id}`)}`)];
}

function describeCause(group: FailureGroup): string[] {
  const context = `${group.routine ? 'Routine · ' : ''}${causeContext(group)}`;
  return [
    oneLine(causeTitle(group)),
    `  ${oneLine(context)}`,
    figures(group, plural(group.captures, 'capture')),
    ...fixHint(group),
  ];
}

function describeSignals(heading: string, groups: SignalGroup[]): string[][] {
  return groups.map((group, at) => [
    ...(at === 0 ? [pc.bold(heading)] : []),
    oneLine(signalTitle(group)),
    ...group.examples.map(({ session, words }) =>
      oneLine(`- ${words ? `“${excerpt(words, 160)}” in` : 'In'} session ${session}`),
    ),
    figures(group, plural(group.times, 'time')),
    ...fixHint(group),
  ]);
}

function describe(
  { items, refusals, corrections }: { items: FailureGroup[] } & SignalGroups,
  options: Options,
): string {
  const shown = items.slice(0, options.limit ?? SHOWN);
  return paragraphs([
    ...shown.map(describeCause),
    [
      items.length === 0 && (options.all ? 'Nothing is failing.' : 'Nothing needs fixing.'),
      items.length > shown.length && `${formatCount(items.length - shown.length)} more: raise --limit to see them.`,
      !options.all && pc.dim('Routine failures, such as red tests, are set aside: --all shows them.'),
    ],
    ...describeSignals('Recurring corrections', corrections),
    ...describeSignals('Recurring refusals', refusals),
  ]);
}

async function showFailures(options: Options): Promise<void> {
  const { all, limit = Infinity, ...filters } = options;
  const query = { ...filters, routine: all ? undefined : false };
  await startDatabase();
  while (await rereadSome(LOCAL_ACTOR));
  const items: FailureGroup[] = [];
  for (let cursor: string | null = '0'; cursor !== null && items.length < limit; ) {
    const page = await pageFailureGroups(LOCAL_ACTOR, {
      ...query,
      cursor,
      limit: Math.min(PAGE_SIZE, limit - items.length),
    });
    items.push(...page.items);
    cursor = page.next_cursor;
  }
  report({ items, ...(await listSignalGroups(LOCAL_ACTOR, query)) }, (found) => describe(found, options));
}

export function define(command: Command): void {
  command
    .option('--all', 'include routine failures, such as red tests')
    .option('--from <date>', 'a date or a time, inclusive (default: all time)')
    .option('--to <date>', 'a date, inclusive, or a time, exclusive')
    .option('--tz <zone>', 'the zone of dates, such as Europe/Paris or +05:45', 'UTC');
  for (const label of ['team', 'user', 'project', 'model', 'skill']) {
    command.option(`--${label} <name>`, `only this ${label}`);
  }
  command
    .option('--traffic <kind>', 'only real or benchmark traffic')
    .option('--sort <order>', 'sessions, count or cost', 'sessions')
    .option('--limit <count>', `the most causes to list (default: ${SHOWN}, or all with --json)`, wholeNumber(1))
    .action(showFailures);
  addExamples(command, ['failures', 'failures --skill deploy --from 2027-01-01', 'failures --all --json']);
}
