import { setImmediate } from 'node:timers/promises';
import { and, desc, eq, not, type SQL } from 'drizzle-orm';
import pLimit from 'p-limit';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { type FindingQuery, findingQuerySchema } from '@/core/captures/filters';
import { CONTEXT_KINDS } from '@/core/captures/views';
import { findBloat } from '@/core/context/findings/bloat';
import { type AuditedCall, recentStart, type Traffic, withinSpend } from '@/core/context/findings/call-costs';
import { byMonthlyCost, type Finding, type FindingReport, possibleSaving } from '@/core/context/findings/finding';
import { findHiddenTools } from '@/core/context/findings/hidden-tools';
import { findOversizedResults } from '@/core/context/findings/oversized-results';
import { findRepeated } from '@/core/context/findings/repeated';
import { findUnusedTools } from '@/core/context/findings/unused-tools';
import { type ContextKind, tokensByKind } from '@/core/context/kinds';
import { groupBy } from '@/core/group-by';
import { dayIn } from '@/core/time/time-range';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { IS_LOGGED } from '@/services/captures/logged-prompts';
import { CAPTURE_LABELS, labelConditions, within } from '@/services/captures/query/conditions';
import {
  type Budget,
  IS_FAILED_TRIAL,
  IS_TRAFFIC,
  inSample,
  lastIdOf,
  type Picked,
  pickCaptures,
  sampleShares,
  type TeamShare,
} from '@/services/captures/query/sample-captures';
import { parseTeamInput } from '@/services/team-named';
import { type Bounds, resolveRange } from '@/services/time-range';
import { auditedCalls, byTime, MOST_BYTES } from './audited-calls';
import { findFurtherCalls } from './find-further-calls';
import { historyFindings, type Weigh } from './history-findings';
import { loggedCalls } from './logged-calls';

const BUDGET: Budget = { captures: 4000, tokens: 120e6 };
/** The least of the budget that goes to the time before the last 30 days, and all that goes to a range within them. */
const SIDE_BUDGET = 0.25;
const MOST_TRIALS = 500;
/** A logged call holds only what was new in it, so the budget covers this many times as many of them. */
const LOGGED_CALLS = 5;

/** Audits take turns, so that those asked for together neither read the same captures twice nor add up in memory. */
const inTurn = pLimit(1);

/**
 * Findings come from all traffic up to the end of the range, and savings from the last 30 days of it. The start of the
 * range decides only which findings show and what they have cost, so every page and command gives the same saving.
 */
interface Periods {
  range: Bounds;
  recentFrom: Date;
}

/** The shares of a team's captures that are read. */
interface Shares {
  older: number;
  recent: number;
  /** Where a short range is read more closely than the rest, and else 0. */
  range: number;
}

/** An id that is in a sample is in every larger one, so a capture was picked with the largest share that covers it. */
function weighed(row: Picked, { range, recentFrom }: Periods, shares: Shares): Picked {
  const isRecent = row.timestamp >= recentFrom;
  const inRange = !range.from || row.timestamp >= range.from;
  const share = Math.max(isRecent ? shares.recent : shares.older, shares.range);
  const recent = isRecent && row.id <= lastIdOf(shares.recent) ? 1 / shares.recent : 0;
  return { ...row, weight: inRange ? 1 / share : 0, recent };
}

async function findInTraffic(traffic: Traffic): Promise<Finding[]> {
  const found: Finding[][] = [];
  for (const finder of [findUnusedTools, findBloat, findRepeated, findOversizedResults]) {
    await setImmediate();
    found.push(await finder(traffic));
  }
  return found.flat().sort(byMonthlyCost);
}

async function pickSample(all: SQL | undefined, periods: Periods, shares: Shares, limit: number): Promise<Picked[]> {
  const { range, recentFrom } = periods;
  const pick = (bounds: Bounds, share: number): Promise<Picked[]> | Picked[] =>
    share > 0 ? pickCaptures(and(all, within(bounds), inSample(share)), limit) : [];
  const rows = await Promise.all([
    pick({ to: recentFrom }, shares.older),
    pick({ from: recentFrom }, shares.recent),
    pick(range, shares.range),
  ]);
  return [...new Map(rows.flat().map((row) => [row.id, weighed(row, periods, shares)])).values()].sort(
    (a, b) => +a.timestamp - +b.timestamp,
  );
}

interface TeamAudit {
  items: Finding[];
  tokens: { kind: ContextKind; tokens: number }[];
  /** Of each capture of the range that was read. */
  weights: number[];
}

interface Sample {
  /** The captures that hold their whole prompt, and the smallest share that was picked of them. */
  picked: Picked[];
  share: number;
  logged: AuditedCall[];
  missed: Map<string, number>;
}

/** `all` is the traffic that `picked` was drawn from. */
async function auditTeam(
  { team, zone }: Omit<Traffic, 'calls'>,
  all: SQL | undefined,
  { picked, share, logged, missed }: Sample,
): Promise<TeamAudit> {
  const whole = await auditedCalls(picked, missed);
  const calls = [...whole, ...logged].sort(byTime);
  const weights = new Map(calls.map(({ capture, weight }) => [capture, weight]));
  let items = await findInTraffic({ team, zone, calls });
  const isPartial =
    picked.length > 0 && (share < 1 || new Set(whole.map(({ capture }) => capture)).size < picked.length);
  const further = isPartial ? await findFurtherCalls(team, all, items, whole, share) : [];
  if (further.length > 0) {
    const more = await auditedCalls(further, missed, MOST_BYTES / 4);
    items = await findInTraffic({ team, zone, calls: [...calls, ...more].sort(byTime) });
  }
  const tokensOn = (kind: ContextKind): number =>
    Math.round(sum(calls.map(({ kinds, weight }) => kinds[kind] * weight)));
  return {
    items,
    tokens: CONTEXT_KINDS.map((kind) => ({ kind, tokens: tokensOn(kind) })),
    weights: [...weights.values()].filter((weight) => weight > 0),
  };
}

async function auditTrials(where: SQL | undefined, periods: Periods, zone: string): Promise<Finding[]> {
  const failed = await pickCaptures(and(where, IS_FAILED_TRIAL), MOST_TRIALS);
  const found: Finding[][] = [];
  for (const [team, trials] of groupBy(failed, (trial) => trial.team)) {
    const picked = trials.map((row) => weighed(row, periods, { older: 1, recent: 1, range: 0 }));
    found.push(findHiddenTools({ team, zone, calls: await auditedCalls(picked, null) }));
  }
  return found.flat();
}

/** Where these captures end, if that is before the last 30 days up to `end`, as it is for an old history. */
async function earlierEnd(where: SQL | undefined, end: number): Promise<number | null> {
  const { timestamp } = captures;
  const [last] = await db().select({ timestamp }).from(captures).where(where).orderBy(desc(timestamp)).limit(1);
  return last && last.timestamp < recentStart(end) ? +last.timestamp + 1 : null;
}

/** Audits the actor's traffic as it stands. Past the budget it reads a sample, and scales the figures up. */
export async function getFindings(
  actor: Actor,
  query: FindingQuery = {},
  budget: Budget = BUDGET,
): Promise<FindingReport> {
  const filters = await parseTeamInput(actor, findingQuerySchema, query);
  const [range] = await Promise.all([resolveRange(filters), refreshSessions(actor)]);
  const upToEnd = and(labelConditions(actor, CAPTURE_LABELS, filters), within({ to: range.to }));
  const end = Math.min(Date.now(), Number(range.to ?? Date.now()));
  const ofTeams = and(labelConditions(actor, CAPTURE_LABELS, { team: filters.team }), within({ to: range.to }));
  const ended = await earlierEnd(and(ofTeams, IS_TRAFFIC), end);
  const recentFrom = recentStart(ended ?? end);
  const periods = { range, recentFrom };
  const weigh: Weigh = (time) => ({
    weight: Number(time >= Number(range.from ?? time)),
    recent: Number(time >= +recentFrom),
  });
  const sharesIn = (bounds: Bounds, part: number): Promise<Map<string, TeamShare>> =>
    sampleShares(actor, filters, bounds, { captures: budget.captures * part, tokens: budget.tokens * part });
  const recent = await sharesIn({ from: recentFrom, to: range.to }, 1);
  const left = 1 - sum([...recent.values()].map(({ load }) => load));
  const older = await sharesIn({ to: recentFrom }, Math.max(left, SIDE_BUDGET));
  const short = range.from && range.from > recentFrom ? await sharesIn(range, SIDE_BUDGET) : undefined;

  const items = [await inTurn(() => auditTrials(upToEnd, periods, filters.tz))];
  const audits: TeamAudit[] = [];
  const inRange = await sharesIn(range, 1);
  for (const team of inRange.keys()) {
    const [before = 1, lately = 1, closer = 0] = [older, recent, short].map((shares) => shares?.get(team)?.share);
    const shares = { older: before, recent: lately, range: closer > lately ? closer : 0 };
    const all = and(upToEnd, IS_TRAFFIC, eq(captures.team, team));
    const traffic = { team, zone: filters.tz };
    const whole = and(all, not(IS_LOGGED));
    const picked = await pickSample(whole, periods, shares, 2 * budget.captures);
    const { items: exact, missed } = await historyFindings(traffic, all, weigh);
    const audit = await inTurn(async () => {
      const logged = await loggedCalls(team, all, weigh, Math.ceil((LOGGED_CALLS * budget.captures) / inRange.size));
      return auditTeam(traffic, whole, { picked, share: Math.min(before, lately), logged, missed });
    });
    const unexplained = (recent.get(team)?.spent_usd ?? 0) - (possibleSaving(exact) ?? 0);
    items.push(exact, withinSpend(audit.items, Math.max(unexplained, 0)));
    audits.push(audit);
  }

  const spentIn = (teams: Map<string, TeamShare>): number => sum([...teams.values()].map(({ spent_usd }) => spent_usd));
  const weights = audits.flatMap((audit) => audit.weights);
  return {
    items: items.flat().sort(byMonthlyCost),
    recent_until: ended === null ? null : dayIn(ended - 1, 'UTC'),
    recent_spent_usd: spentIn(recent),
    spent_usd: spentIn(inRange),
    input_tokens: tokensByKind(audits.flatMap(({ tokens }) => tokens)),
    captures: Math.round(sum(weights)),
    captures_read: weights.length,
    sampled: weights.some((weight) => weight > 1),
  };
}
