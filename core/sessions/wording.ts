import { formatUsd } from '@/core/format/money';
import { formatCompact, plural, UNKNOWN } from '@/core/format/number';
import { formatDuration } from '@/core/time/duration';
import { type Ending, SIGNAL_KINDS, type SignalCounts, type SignalKind } from './session';
import type { SignalDetail, Totals, TurnDetail } from './views';

export const SIGNAL_LABELS: Record<SignalKind, string> = {
  corrected: 'Corrected',
  interrupted: 'Interrupted',
  declined: 'Declined',
  stuck: 'Stuck',
  compacted: 'Compacted',
  cache_expired: 'Cache expired',
};

export const NO_MESSAGE = "The person's message was not captured, or is not kept.";

const ENDING_LABELS: Record<Ending, string> = {
  answered: 'Answered',
  interrupted: 'Ended by the interruption',
  declined: 'Ended at the declined call',
  error: "Ended in the provider's error",
  unfinished: 'No final answer',
};

const SHORTEST_IDLE_MS = 5 * 60_000;
const DAY_MS = 86_400_000;

/** A span of time that may be days long. */
export function formatSpan(ms: number): string {
  return ms < 2 * DAY_MS ? formatDuration(ms) : plural(Math.round(ms / DAY_MS), 'day');
}

/** Null for a wait that is too short to mention. */
export function idleNote(ms: number | null): string | null {
  return ms !== null && ms > SHORTEST_IDLE_MS ? `Idle for ${formatSpan(ms)}` : null;
}

/** The same between two calls of a turn, where a slow tool cannot be told from a person who is away. */
export function waitNote(ms: number): string | null {
  return ms > SHORTEST_IDLE_MS ? `${formatSpan(ms)} later` : null;
}

export function describeEnding(turn: TurnDetail): string {
  return turn.ending === 'unfinished' && !describeWork(turn)
    ? 'No model call followed this message'
    : ENDING_LABELS[turn.ending];
}

/** Calls that used no tokens, such as refused ones, have no price to miss. */
export function costOf({ cost_usd, unpriced }: Pick<Totals, 'cost_usd' | 'unpriced'>, usd = formatUsd): string {
  return cost_usd === null && unpriced === 0 ? UNKNOWN : usd(cost_usd);
}

/** The kinds that occur, in their usual order. */
export function countedSignals(counts: SignalCounts): { kind: SignalKind; count: number }[] {
  return SIGNAL_KINDS.map((kind) => ({ kind, count: counts[kind] ?? 0 })).filter(({ count }) => count > 0);
}

/** What follows the signal's label. */
export function describeSignal({
  kind,
  tool,
  reason,
  correction,
  error,
  times,
  tokens,
  cost_usd,
}: SignalDetail): string {
  switch (kind) {
    case 'corrected':
      return correction ?? 'This message corrects the agent.';
    case 'interrupted':
      return 'The person stopped the agent.';
    case 'declined':
      return `The person refused ${tool ?? 'a tool call'}${reason ? `: “${reason}”` : '.'}`;
    case 'stuck':
      return `${tool ?? 'A tool'} failed ${plural(times ?? 0, 'time')} in the same way${error ? `: ${error}` : '.'}`;
    case 'compacted':
      return 'The client replaced the history with a summary.';
    case 'cache_expired':
      return `After a pause, ${formatCompact(tokens)} tokens were sent again${cost_usd ? `, for ${formatUsd(cost_usd)} more` : ''}.`;
  }
}

/** Such as `12 model calls, 30 tool calls, 2 sub-agents`. Empty if the agent did nothing. */
export function describeWork({ calls, tool_calls, sub_agents }: TurnDetail): string {
  const counts = { 'model call': calls, 'tool call': tool_calls, 'sub-agent': sub_agents };
  return Object.entries(counts)
    .flatMap(([name, count]) => (count > 0 ? plural(count, name) : []))
    .join(', ');
}
