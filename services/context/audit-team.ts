import { setImmediate } from 'node:timers/promises';
import { and, eq, not, type SQL } from 'drizzle-orm';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { summarizeAudit, type TeamAudit, type Timeline } from '@/core/context/audit/team-audit';
import { findBloat } from '@/core/context/findings/bloat';
import { type AuditedCall, RECENT_DAYS, type Traffic, withinSpend } from '@/core/context/findings/call-costs';
import type { ChargedFinding } from '@/core/context/findings/charges';
import { byMonthlyCost, possibleSaving } from '@/core/context/findings/finding';
import { findHiddenTools } from '@/core/context/findings/hidden-tools';
import { findOversizedResults } from '@/core/context/findings/oversized-results';
import { findRepeated } from '@/core/context/findings/repeated';
import { findUnusedTools } from '@/core/context/findings/unused-tools';
import type { PriceOverride } from '@/core/prices/price-override';
import { DAY_MS } from '@/core/time/time';
import { HOUR_MS } from '@/core/time/time-range';
import { captures } from '@/db/schema/captures';
import { IS_LOGGED } from '@/services/captures/logged-prompts';
import { CAPTURE_LABELS, labelConditions, within } from '@/services/captures/query/conditions';
import {
  IS_FAILED_TRIAL,
  IS_TRAFFIC,
  inSample,
  lastIdOf,
  type Picked,
  pickCaptures,
  sumTraffic,
} from '@/services/captures/query/sample-captures';
import type { Bounds } from '@/services/time-range';
import { auditedCalls, byTime, MOST_BYTES } from './audited-calls';
import { findFurtherCalls } from './find-further-calls';
import { historyFindings, type Weigh } from './history-findings';
import { loggedCalls } from './logged-calls';

/** What one team's audit reads at most. */
export interface Budget {
  captures: number;
  tokens: number;
}

/** All that an audit depends on, besides the team's captures and today's date. */
export interface AuditScope {
  labels: { model?: string; project?: string; user?: string };
  /** Where the traffic is cut off, if anywhere. */
  to: number | null;
  /** The start of the 30 days by which savings go, if they do not end today. */
  recent_from: number | null;
  /** Those of whoever asked, since a worker may have another skillgauge.yaml. */
  prices: Record<string, PriceOverride>;
  budget?: Budget;
}

export const BUDGET: Budget = { captures: 4000, tokens: 120e6 };
/** The teams that have more captures than the budget share it, down to this part each. */
const LEAST_PART = 0.25;
/** The least of the budget that goes to the time before the last 30 days. */
const OLDER_PART = 0.25;
/** The last day and hours get parts of their own, so that a short range has enough of the sample. */
const LATEST = [
  { ms: DAY_MS, part: 0.15 },
  { ms: 2 * HOUR_MS, part: 0.05 },
];
const MOST_TRIALS = 500;
/** A logged call holds only what was new in it, so the budget covers this many times as many of them. */
const LOGGED_CALLS = 5;

/** A stretch of time, and the share of its captures that is read. */
interface Stratum extends Bounds {
  share: number;
}

/** An id that is in a sample is in every larger one, so a capture was picked with the largest share that covers it. */
function weighed(row: Picked, recent: Stratum, others: Stratum[]): Picked {
  const covers = ({ from, to }: Stratum): boolean => !(from && row.timestamp < from) && !(to && row.timestamp >= to);
  const share = Math.max(...[recent, ...others].filter(covers).map((stratum) => stratum.share));
  return {
    ...row,
    weight: 1 / share,
    recent: covers(recent) && row.id <= lastIdOf(recent.share) ? 1 / recent.share : 0,
  };
}

async function pickSample(all: SQL | undefined, recent: Stratum, others: Stratum[], limit: number): Promise<Picked[]> {
  const picked = new Map<string, Picked>();
  for (const stratum of [recent, ...others]) {
    for (const row of await pickCaptures(and(all, within(stratum), inSample(stratum.share)), limit))
      picked.set(row.id, weighed(row, recent, others));
  }
  return [...picked.values()].sort((a, b) => +a.timestamp - +b.timestamp);
}

async function findInTraffic(traffic: Traffic): Promise<ChargedFinding[]> {
  const found: ChargedFinding[][] = [];
  for (const finder of [findUnusedTools, findBloat, findRepeated, findOversizedResults]) {
    await setImmediate();
    found.push(await finder(traffic));
  }
  return found.flat().sort(byMonthlyCost);
}

async function budgetOf(team: string, labels: AuditScope['labels'], to: Date | undefined): Promise<Budget> {
  const all = [...(await sumTraffic(LOCAL_ACTOR, labels, { to }))];
  const large = all.flatMap(([name, sums]) => (sums.captures > BUDGET.captures ? name : []));
  const part = large.includes(team) ? Math.max(1 / large.length, LEAST_PART) : 1;
  return { captures: BUDGET.captures * part, tokens: BUDGET.tokens * part };
}

/**
 * Audits one team's traffic as it stands, whose sessions the caller has brought up to date. Past the budget it reads a
 * sample, and scales the figures up.
 */
export async function auditTeam(
  team: string,
  scope: AuditScope,
  recentFrom: Date,
): Promise<{ audit: TeamAudit; timeline: Timeline }> {
  const { prices } = scope;
  const labels = { ...scope.labels, team };
  const to = scope.to === null ? undefined : new Date(scope.to);
  const end = Math.min(Date.now(), scope.to ?? Date.now(), +recentFrom + RECENT_DAYS * DAY_MS);
  const budget = scope.budget ?? (await budgetOf(team, scope.labels, to));

  /** How many times the budget the traffic of a time would take, and what it cost. */
  async function loadOf(bounds: Bounds): Promise<{ load: number; spent_usd: number }> {
    const { captures = 0, tokens = 0, spent_usd = 0 } = (await sumTraffic(LOCAL_ACTOR, labels, bounds)).get(team) ?? {};
    return { load: Math.max(captures / budget.captures, tokens / budget.tokens), spent_usd };
  }
  const stratum = async (bounds: Bounds, part: number): Promise<Stratum> => ({
    ...bounds,
    share: Math.min(part / (await loadOf({ to, ...bounds })).load, 1),
  });
  const { load, spent_usd } = await loadOf({ from: recentFrom, to });
  const recent = { from: recentFrom, share: Math.min(1 / load, 1) };
  const older = await stratum({ to: recentFrom }, Math.max(1 - load, OLDER_PART));
  const latest = await Promise.all(LATEST.map(({ ms, part }) => stratum({ from: new Date(end - ms) }, part)));
  const others = [older, ...latest.filter(({ share }) => share > recent.share)];

  const inScope = and(labelConditions(LOCAL_ACTOR, CAPTURE_LABELS, scope.labels), eq(captures.team, team));
  const upToEnd = and(inScope, within({ to }));
  const all = and(upToEnd, IS_TRAFFIC);
  const whole = and(all, not(IS_LOGGED));
  const weigh: Weigh = (time) => ({ weight: 1, recent: Number(time >= +recentFrom) });

  const failed = await pickCaptures(and(upToEnd, IS_FAILED_TRIAL), MOST_TRIALS);
  const trials = failed.map((row) => ({ ...row, ...weigh(+row.timestamp) }));
  const hidden = findHiddenTools({ team, calls: await auditedCalls(trials, null, prices) });

  const { items: exact, missed } = await historyFindings(team, all, weigh, prices);
  const picked = await pickSample(whole, recent, others, 2 * budget.captures);
  const logged = await loggedCalls(team, all, weigh, Math.ceil(LOGGED_CALLS * budget.captures), prices);
  const sample = await auditedCalls(picked, missed, prices);
  const calls: AuditedCall[] = [...sample, ...logged].sort(byTime);
  let items = await findInTraffic({ team, calls });

  const share = Math.min(older.share, recent.share);
  const isPartial =
    picked.length > 0 && (share < 1 || new Set(sample.map(({ capture }) => capture)).size < picked.length);
  const further = isPartial ? await findFurtherCalls(team, whole, items, sample, share) : [];
  if (further.length > 0) {
    const more = await auditedCalls(further, missed, prices, MOST_BYTES / 4);
    items = await findInTraffic({ team, calls: [...calls, ...more].sort(byTime) });
  }
  const unexplained = Math.max(spent_usd - (possibleSaving(exact) ?? 0), 0);
  return summarizeAudit([...hidden, ...exact, ...withinSpend(items, unexplained)], calls, end);
}
