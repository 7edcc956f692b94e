// Whether a mistake still happens in real traffic, once its fix has been approved.
import { ALPHA } from '@/core/comparisons/thresholds';
import { formatCount, plural } from '@/core/format/number';

/** Of the sessions that loaded the skill, those in which the mistake happened. */
export interface SessionCount {
  met: number;
  sessions: number;
}

export const RECURRENCES = ['stopped', 'rarer', 'continues', 'too_early'] as const;

export interface Recurrence {
  state: (typeof RECURRENCES)[number];
  before: SessionCount;
  after: SessionCount;
  /** While it is too early: how many more sessions without it would show that it has stopped. Null if none could. */
  sessions_needed: number | null;
  /** Sessions since the approval that do not count, since they loaded an older text. */
  on_older_text: number;
  /** Those that do not count for a correction, since no review has read them. */
  unreviewed: number;
}

const MOST_NEEDED = 10_000;

/** Fisher's exact test, one-sided: the chance of so few cases after the fix, if it changed nothing. */
export function chanceOfSoFew(before: SessionCount, after: SessionCount): number {
  const logChoose = (n: number, k: number): number => {
    let total = k < 0 || k > n ? -Infinity : 0;
    for (let i = 1; i <= Math.min(k, n - k); i++) total += Math.log((n - i + 1) / i);
    return total;
  };
  const met = before.met + after.met;
  const all = logChoose(before.sessions + after.sessions, met);
  let chance = 0;
  for (let k = 0; k <= after.met; k++)
    chance += Math.exp(logChoose(after.sessions, k) + logChoose(before.sessions, met - k) - all);
  return Math.min(1, chance);
}

export function judgeRecurrence(
  before: SessionCount,
  after: SessionCount,
): Pick<Recurrence, 'state' | 'sessions_needed'> {
  const hasFallen = (count: SessionCount): boolean => chanceOfSoFew(before, count) < ALPHA - 1e-9;
  if (hasFallen(after)) return { state: after.met === 0 ? 'stopped' : 'rarer', sessions_needed: null };
  if (after.met > 0) return { state: 'continues', sessions_needed: null };
  let more = 1;
  while (more < MOST_NEEDED && !hasFallen({ met: 0, sessions: after.sessions + more })) more++;
  return { state: 'too_early', sessions_needed: more < MOST_NEEDED ? more : null };
}

export const RECURRENCE_LABELS: Record<Recurrence['state'], string> = {
  stopped: 'Stopped',
  rarer: 'Rarer',
  continues: 'Still happens',
  too_early: 'Too early to tell',
};

export function describeRecurrence(recurrence: Recurrence): string {
  const { state, before, after, sessions_needed, on_older_text, unreviewed } = recurrence;
  const share = ({ met, sessions }: SessionCount): string => `${formatCount(met)} of ${plural(sessions, 'session')}`;
  return [
    before.met === 0
      ? 'It was not seen in a real session before the fix, so there is no rate to compare with.'
      : `Before the fix it happened in ${share(before)} that loaded the skill.`,
    after.sessions === 0 ? 'No session counts for the fix yet.' : `With the fix, it happened in ${share(after)}.`,
    state === 'continues' && 'That is not clearly fewer.',
    sessions_needed !== null && `${plural(sessions_needed, 'more session')} without it would show that it has stopped.`,
    on_older_text > 0 &&
      `${plural(on_older_text, 'session')} since the approval still loaded an older text, and cannot count.`,
    unreviewed > 0 && `${plural(unreviewed, 'session')} cannot count until a review has read them.`,
  ]
    .filter(Boolean)
    .join(' ');
}
