import { known } from '@/core/arithmetic';
import { formatUsd } from '@/core/format/money';
import { formatShare, plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { direction, type Estimate, estimateMean, estimateShare, FEWEST_SESSIONS } from '@/core/skills/intervals';
import { SIGNAL_KINDS, type SignalKind } from './session';

/** What came of the calls in which a skill was at work, from one load to its next in that session. */
export interface LoadOutcome {
  team: string;
  session: string;
  calls: number;
  /** Null if none of its calls has a price. */
  cost_usd: number | null;
  /** The first capture with a failure that is not routine, and the group of each such failure. */
  failure: string | null;
  causes: string[];
  signals: SignalKind[];
}

/** A share of the examined loads that have calls of their own. */
export type Share = Estimate & { loads: number };

export interface UseFigures {
  /** The latest loads, which the other figures describe. */
  examined: number;
  sessions: number;
  /** Those with no call of their own, since the call that made them went on to load another skill. */
  without_calls: number;
  cost_per_load: Estimate | null;
  failing: Share;
  /** The person corrected, interrupted or declined. */
  stepped_in: Share;
  signals: Array<Share & { kind: SignalKind }>;
  /** The commonest first. */
  causes: Array<Share & { id: string }>;
}

export interface VersionUse extends UseFigures {
  /** Null for the loads whose text was not captured whole, or is no version of this skill. */
  version: number | null;
  loads: number;
  last_loaded_at: string;
}

const BY_THE_PERSON: readonly SignalKind[] = ['corrected', 'interrupted', 'declined'];
const MOST_CAUSES = 5;

export function figuresOf(outcomes: LoadOutcome[]): UseFigures {
  const sessions = [...groupBy(outcomes, ({ team, session }) => `${team}\0${session}`).values()];
  const atWork = sessions.map((loads) => loads.filter(({ calls }) => calls > 0)).filter(({ length }) => length > 0);
  const share = (test: (load: LoadOutcome) => boolean): Share => ({
    ...(estimateShare(atWork.map((loads) => loads.map(test))) ?? { value: 0, interval: null }),
    loads: outcomes.filter(test).length,
  });
  const met = outcomes.flatMap(({ causes }, load) => causes.map((id) => ({ id, load })));
  const commonest = [...groupBy(met, ({ id }) => id)]
    .map(([id, own]) => ({ id, loads: new Set(own.map(({ load }) => load)).size, times: own.length }))
    .sort((a, b) => b.loads - a.loads || b.times - a.times || a.id.localeCompare(b.id))
    .slice(0, MOST_CAUSES);
  return {
    examined: outcomes.length,
    sessions: sessions.length,
    without_calls: outcomes.filter(({ calls }) => calls === 0).length,
    cost_per_load:
      atWork.length === 0 ? null : estimateMean(sessions.map((loads) => known(loads.map(({ cost_usd }) => cost_usd)))),
    failing: share(({ failure }) => failure !== null),
    stepped_in: share(({ signals }) => signals.some((kind) => BY_THE_PERSON.includes(kind))),
    signals: SIGNAL_KINDS.map((kind) => ({ kind, ...share(({ signals }) => signals.includes(kind)) })).filter(
      ({ loads }) => loads > 0,
    ),
    causes: commonest.map(({ id }) => ({ id, ...share(({ causes }) => causes.includes(id)) })),
  };
}

export interface UseComparison {
  verdict: 'too_few' | 'no_clear_change' | 'better' | 'worse' | 'mixed';
  title: string;
  sentences: string[];
}

const MEASURES = [
  { key: 'cost_per_load', subject: 'The cost of a load', format: formatUsd },
  { key: 'failing', subject: 'The share of loads with a failure', format: formatShare },
  {
    key: 'stepped_in',
    subject: 'The share of loads that were corrected, interrupted or declined',
    format: formatShare,
  },
] as const;

/** Two versions in real use, in words. */
export function compareUse(uses: VersionUse[], from: number, to: number): UseComparison {
  const [before, after] = [from, to].map((number) => uses.find(({ version }) => version === number));
  if (!before || !after || Math.min(before.sessions, after.sessions) < FEWEST_SESSIONS) {
    const seen = (use?: VersionUse): string =>
      use ? `${plural(use.loads, 'load')} in ${plural(use.sessions, 'session')}` : 'no loads';
    return {
      verdict: 'too_few',
      title: `Too few loads to compare v${to} with v${from}`,
      sentences: [
        `v${from} has ${seen(before)}, and v${to} has ${seen(after)}. Each needs ${FEWEST_SESSIONS} sessions.`,
      ],
    };
  }
  const moves = MEASURES.map(({ key, subject, format }) => {
    const move = direction(before[key], after[key]);
    const values = `from ${format(before[key]?.value ?? null)} to ${format(after[key]?.value ?? null)}`;
    const words = { up: `rose ${values}`, down: `fell ${values}`, unclear: `went ${values}, which may be chance` };
    const isSame = move && before[key]?.value === after[key]?.value;
    const said = isSame ? `stayed at ${format(after[key]?.value ?? null)}` : move && words[move];
    return { move, sentence: `${subject} ${said ?? 'is known for too few sessions'}.` };
  });
  const [rose, fell] = ['up', 'down'].map((way) => moves.some(({ move }) => move === way));
  const verdict = rose && fell ? 'mixed' : rose ? 'worse' : fell ? 'better' : 'no_clear_change';
  const title = {
    mixed: `v${to} does better than v${from} in one way, and worse in another`,
    worse: `v${to} does worse than v${from}`,
    better: `v${to} does better than v${from}`,
    no_clear_change: `No clear difference between v${from} and v${to}`,
  }[verdict];
  return { verdict, title, sentences: moves.map(({ sentence }) => sentence) };
}
