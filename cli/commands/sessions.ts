import { type Command, Option } from 'commander';
import { addExamples, wholeNumber } from '@/cli/options';
import { note, progressLine, report } from '@/cli/output';
import {
  describeSession,
  describeSessions,
  describeStats,
  describeTurn,
  type TurnWithCalls,
} from '@/cli/reporters/sessions';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { plural } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import { flattenCalls } from '@/core/records/inner-calls';
import { SESSION_SORTS, type SessionFilters, type SessionListQuery } from '@/core/sessions/queries';
import { SIGNAL_KINDS } from '@/core/sessions/session';
import type { SessionDetail } from '@/core/sessions/views';
import { BRIEF_LENGTH, briefCall } from '@/core/tools/brief-call';
import { countUnreadSessions, rereadSome } from '@/services/captures/analysis/refresh-sessions';
import { startDatabase } from '@/services/database';
import { completeSessionId, getSession } from '@/services/sessions/get-session';
import { listCalls } from '@/services/sessions/list-calls';
import { listSessions, sessionStats } from '@/services/sessions/list-sessions';

/** There may be no worker to read the sessions that an earlier version stored. */
async function prepare(): Promise<void> {
  await startDatabase();
  const progress = progressLine();
  while (await rereadSome(LOCAL_ACTOR)) {
    const left = await countUnreadSessions(LOCAL_ACTOR);
    progress.show(() => `Reading what an earlier version stored: ${plural(left, 'session')} left`);
  }
  progress.clear();
}

function addFilters(command: Command): Command {
  return command
    .option('--team <name>', 'only this team')
    .option('--user <name>', 'only this person')
    .option('--project <name>', 'only this project')
    .option('--skill <name>', 'only sessions in which this skill was at work')
    .addOption(new Option('--signal <kind>', 'only sessions with this signal').choices(SIGNAL_KINDS))
    .option('--cause <id>', 'only sessions with a failure of this group')
    .option('--search <text>', "the start of a session's id, or words in it")
    .option('--from <time>', 'from this date or time')
    .option('--to <time>', 'up to this time, or to the end of this date')
    .option('--tz <zone>', 'the zone of dates (default: UTC)');
}

async function withAllTurns(
  start: string,
  labels: { team?: string },
): Promise<Omit<SessionDetail, 'paging' | 'turn_at'>> {
  const id = await completeSessionId(LOCAL_ACTOR, start, labels);
  const limit = LIMITS.pageSize;
  const { paging, turn_at: _, ...session } = await getSession(LOCAL_ACTOR, id, { ...labels, limit });
  for (let page = 2; page <= Math.ceil(paging.total / limit); page++)
    session.turns.push(...(await getSession(LOCAL_ACTOR, id, { team: session.team, limit, page })).turns);
  return session;
}

async function withToolCalls(start: string, number: number, labels: { team?: string }): Promise<TurnWithCalls> {
  const session = await completeSessionId(LOCAL_ACTOR, start, labels);
  const { team, turns } = await getSession(LOCAL_ACTOR, session, { ...labels, limit: 1, page: number });
  const turn = turns.find((each) => each.number === number);
  if (!turn) throw new SkillgaugeError('not_found', `The session "${session}" has no turn ${number}.`);
  const steps: TurnWithCalls['steps'] = [];
  for (let page = 1, pages = 1; page <= pages; page++) {
    const { calls, paging } = await listCalls(LOCAL_ACTOR, { session, team, turn: number, page });
    pages = Math.ceil(paging.total / paging.size);
    for (const { capture, steps: own } of calls) {
      for (const step of own ?? []) {
        for (const call of step.type === 'tool_call' ? flattenCalls([step.call]) : [])
          steps.push({ capture_id: capture.id, ...briefCall(call, BRIEF_LENGTH) });
      }
    }
  }
  return { ...turn, steps };
}

export function define(command: Command): void {
  command.hook('preAction', prepare);
  addFilters(
    command.command('list', { isDefault: true }).description('List sessions with their skills, signals and cost'),
  )
    .addOption(
      new Option('--sort <by>', 'the order, with the latest or the highest first')
        .choices(SESSION_SORTS)
        .default('time'),
    )
    .option('--limit <n>', 'how many', wholeNumber(1, LIMITS.pageSize), 100)
    .option('--cursor <cursor>', 'continue from an earlier page')
    .action(async ({ search, ...query }: SessionListQuery & { search?: string }) => {
      const { items, next_cursor, capped } = await listSessions(LOCAL_ACTOR, { ...query, q: search });
      report(items, describeSessions);
      if (next_cursor) note(`For more sessions, add --cursor ${next_cursor}.`);
      if (capped) note('These words are common, so older sessions may be missing. Add a word, or --to.');
    });
  command
    .command('show')
    .description('Print a session turn by turn')
    .argument('<id>', "a session's id, or a unique prefix of it")
    .option('--team <name>', 'its team, where several have a session with this id')
    .option('--turn <number>', 'print this turn alone, with its tool calls', wholeNumber(1))
    .action(async (id: string, { team, turn }: { team?: string; turn?: number }) => {
      if (turn === undefined) report(await withAllTurns(id, { team }), describeSession);
      else report(await withToolCalls(id, turn, { team }), describeTurn);
    });
  addFilters(command.command('stats').description('Count sessions, turns and signals')).action(
    async ({ search, ...filters }: SessionFilters & { search?: string }) =>
      report(await sessionStats(LOCAL_ACTOR, { ...filters, q: search }), describeStats),
  );
  addExamples(command, [
    'sessions list --signal declined --sort cost',
    'sessions list --search "index.lock"',
    'sessions show 5ad9eef5',
    'sessions show 5ad9eef5 --turn 3',
    'sessions stats --skill review --from 2027-01-01',
  ]);
}
