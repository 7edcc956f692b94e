import { known, sum } from '@/core/arithmetic';
import type { KindTokens } from '@/core/context/kinds';
import { formatCount, plural } from '@/core/format/number';
import { formatDay } from '@/core/time/time';

export const FINDING_LABELS = {
  unused_tools: 'Unused tools',
  bloat: 'Bloat',
  repeated: 'Repeated text',
  oversized_result: 'Oversized result',
  hidden_tools: 'Hidden tool',
  cache_expiry: 'Expired cache',
  long_context: 'Long history',
} as const;

type FindingKind = keyof typeof FINDING_LABELS;

export interface Finding {
  /** The same from one audit to the next. */
  id: string;
  kind: FindingKind;
  team: string;
  /** Where all of its calls have the same one. */
  project: string | null;
  /** Every project that has it, in the range or not. */
  projects: string[];
  /** The server, the tool, or the opening words of the text. */
  name: string;
  /** On an average call that carries it. */
  tokens: number;
  /** What ending it would save a month, by the last 30 days: 0 if it has stopped, null if none of its calls has a price. */
  cost_usd: number | null;
  /** Within the range. */
  spent_usd: number | null;
  /** The day of `first_seen`, in the zone that was asked for. */
  since: string;
  first_seen: string;
  last_seen: string;
  calls: number;
  unpriced_calls: number;
  summary: string;
  next_step: string;
  /** The unused tools, a result's fields, or the files that were read, the heaviest first. */
  parts: { name: string; tokens: number }[];
  /** The ids of captures that show it, from the first to the latest. */
  evidence: string[];
  /** The sessions in which it cost most within the range. */
  sessions: { session: string; spent_usd: number }[];
}

export interface FindingReport {
  items: Finding[];
  /** The last of the 30 days by which savings go, in UTC, if they had to be moved back to where the traffic ends. */
  recent_until: string | null;
  /** What was spent on traffic in those 30 days. */
  recent_spent_usd: number;
  /** What was spent on traffic in the range. */
  spent_usd: number;
  /** What the traffic's input tokens went on. */
  input_tokens: KindTokens;
  /** Captures of traffic in the range that have their content, and how many of them were read. */
  captures: number;
  captures_read: number;
  /** The figures are scaled up from a sample. */
  sampled: boolean;
  /** When the oldest of the teams' audits began, if captures have changed since. A newer one is on its way. */
  as_of: string | null;
  /** Much has changed since, so that the newer one is being made at once. */
  updating: boolean;
  /** The teams that are left out, since their first audit has yet to end. Only a page does not wait for that. */
  unaudited: string[];
}

/** Findings that have stopped follow by what they cost, and unpriced ones come last, by tokens. */
export function byMonthlyCost(a: Finding, b: Finding): number {
  return (
    (b.cost_usd ?? -1) - (a.cost_usd ?? -1) ||
    (b.spent_usd ?? 0) - (a.spent_usd ?? 0) ||
    b.tokens * b.calls - a.tokens * a.calls ||
    a.id.localeCompare(b.id)
  );
}

export function coverageNote({ captures, captures_read, sampled }: FindingReport): string {
  return sampled
    ? `Estimates, scaled up from a sample of ${formatCount(captures_read)} of about ${plural(captures, 'capture')}.`
    : `Estimates, from ${plural(captures, 'capture')} of traffic.`;
}

/** The days by which savings go, to follow “in”. */
export function savingPeriod({ recent_until }: FindingReport): string {
  return recent_until ? `the 30 days to ${formatDay(recent_until)}, when the traffic ends` : '30 days';
}

/** What the findings cost within the range. That of `hidden_tools` is no traffic. */
export function spentOnFindings(findings: Finding[]): number {
  return sum(findings.map(({ kind, spent_usd }) => (kind === 'hidden_tools' ? 0 : (spent_usd ?? 0))));
}

/** A month, over the findings that have a price. Null if there are findings and none has. */
export function possibleSaving(findings: Finding[]): number | null {
  const costs = known(findings.map(({ cost_usd }) => cost_usd));
  return findings.length > 0 && costs.length === 0 ? null : sum(costs);
}
