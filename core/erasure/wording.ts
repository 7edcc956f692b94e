// The same sentences in the terminal and the browser. They are apart from the schemas, which would bring zod into pages.
import { formatUsd } from '@/core/format/money';
import { plural } from '@/core/format/number';
import type { Deletion } from './deletion';
import type { RetentionChange } from './retention';

export const MOST_RETENTION_DAYS = 36_500;

function describeDiscarded(proposals: number, done: boolean): string[] {
  if (proposals === 0) return [];
  return [`That ${done ? 'discarded' : 'discards'} ${plural(proposals, 'open proposal')} made from this content.`];
}

export function describeDeletion(deletion: Deletion): string[] {
  const { deleted, teams, captures, sessions, cost_usd, repeating, proposals } = deletion;
  const turnedAway = `Calls made up to now ${deleted ? 'are' : 'will be'} turned away if they still arrive.`;
  if (captures === 0) return [`No such capture is stored in the team ${teams.join()}. ${turnedAway}`];
  const where = `${plural(sessions, 'session')} of ${teams.length === 1 ? 'the team' : 'the teams'} ${teams.join(', ')}`;
  const what = `${plural(captures, 'capture')} in ${where}`;
  const them = captures === 1 ? 'it' : 'them';
  const later = `${plural(repeating, 'later capture')} that ${repeating === 1 ? 'repeats' : 'repeat'} ${them}`;
  return [
    deleted ? `Deleted ${what}.` : `This deletes ${what}, for good.`,
    ...(cost_usd ? [`The cost history ${deleted ? 'lost' : 'loses'} ${formatUsd(cost_usd)}.`] : []),
    ...(repeating ? [`The content of ${later} ${deleted ? 'went' : 'goes'} too; cost and scores stay.`] : []),
    ...describeDiscarded(proposals, deleted),
    `Importing ${them} again will not bring ${them} back.`,
  ];
}

export function describePeriod(days: number | null): string {
  return days === null ? 'for ever' : `for ${plural(days, 'day')}`;
}

export function describeRetention({ team, days, saved, expiring, proposals }: RetentionChange): string[] {
  const period = `The team ${team} ${saved ? 'keeps' : 'will keep'} content ${describePeriod(days)}.`;
  if (days === null) return [period];
  const older = `${plural(expiring, 'older capture')} ${expiring === 1 ? 'loses' : 'lose'}`;
  return [
    period,
    expiring === 0
      ? 'No capture with content is that old yet.'
      : `${older} prompts, replies and tool results for good; cost, scores and verdicts stay.`,
    ...describeDiscarded(proposals, false),
  ];
}
