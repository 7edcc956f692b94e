import { setImmediate } from 'node:timers/promises';
import { and, eq, type SQL } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { type FindingQuery, findingQuerySchema } from '@/core/capture/filters';
import { CONTEXT_KINDS } from '@/core/capture/views';
import { findBloat } from '@/core/context/findings/bloat';
import { byMonthlyCost, type Finding, type FindingReport } from '@/core/context/findings/finding';
import { findHiddenTools } from '@/core/context/findings/hidden-tools';
import { findOversizedResults } from '@/core/context/findings/oversized-results';
import { findRepeated } from '@/core/context/findings/repeated';
import type { AuditedCall, Traffic } from '@/core/context/findings/tally';
import { findUnusedTools } from '@/core/context/findings/unused-tools';
import { tokensByKind } from '@/core/context/kinds';
import { DAY_MS } from '@/core/format/time';
import { groupBy } from '@/core/group-by';
import { captures } from '@/db/schema/captures';
import { CAPTURE_LABELS, labelConditions } from '@/services/captures/query/conditions';
import { resolveRange } from '@/services/captures/query/time-range';
import { priceUnpriced } from '@/services/prices/reprice';
import { parseTeamInput } from '@/services/teams/team-named';
import { auditedCalls } from './audited-calls';
import { findWitnesses } from './find-witnesses';
import {
  type Budget,
  IS_FAILED_TRIAL,
  IS_TRAFFIC,
  inSample,
  type Picked,
  pickCaptures,
  sampleShares,
  within,
} from './sample-captures';

const BUDGET: Budget = { captures: 4000, tokens: 120e6 };
/** A text that began shortly before the range is still news, and only earlier calls can show that it began. */
const LOOK_BACK = { ms: 30 * DAY_MS, budget: 0.25 };
const MOST_TRIALS = 500;
const MOST_FINDINGS = 200;

interface Sample {
  team: string;
  zone: string;
  from?: Date;
  /** The team's traffic under the filters, in the range and the time before it. */
  all: SQL | undefined;
  /** The smaller of the shares that were read of the range and of the time before it. */
  share: number;
  picked: Picked[];
}

async function findInTraffic(traffic: Traffic): Promise<Finding[]> {
  const found: Finding[][] = [];
  for (const finder of [findUnusedTools, findBloat, findRepeated, findOversizedResults]) {
    await setImmediate();
    found.push(await finder(traffic));
  }
  return found.flat().sort(byMonthlyCost);
}

async function auditTeam({
  team,
  zone,
  from,
  all,
  share,
  picked,
}: Sample): Promise<{ items: Finding[]; calls: AuditedCall[] }> {
  const calls = await auditedCalls(team, picked, from);
  const items = await findInTraffic({ team, zone, calls });
  const witnesses = share < 1 ? await findWitnesses(all, items, calls, share) : [];
  if (witnesses.length === 0) return { items, calls };
  // A capture that is in both keeps the weight that it has in the sample.
  return {
    items: await findInTraffic({ team, zone, calls: await auditedCalls(team, [...witnesses, ...picked], from) }),
    calls,
  };
}

async function auditTrials(where: SQL | undefined, zone: string): Promise<Finding[]> {
  const failed = await pickCaptures(and(where, IS_FAILED_TRIAL), 1, MOST_TRIALS);
  const found: Finding[][] = [];
  for (const [team, trials] of groupBy(failed, (trial) => trial.team)) {
    found.push(findHiddenTools({ team, zone, calls: await auditedCalls(team, trials) }));
  }
  return found.flat();
}

/** Audits the actor's traffic as it stands. Past the budget it reads a sample, and scales the figures up. */
export async function getFindings(
  actor: Actor,
  query: FindingQuery = {},
  budget: Budget = BUDGET,
): Promise<FindingReport> {
  const filters = await parseTeamInput(actor, findingQuerySchema, query);
  const labels = labelConditions(actor, CAPTURE_LABELS, filters);
  const [range] = await Promise.all([resolveRange(filters), priceUnpriced()]);
  const earlier = {
    from: new Date(Math.max(Number(range.from ?? 0) - LOOK_BACK.ms, 0)),
    to: range.from ?? new Date(0),
  };
  const [shares, earlierShares] = await Promise.all([
    sampleShares(actor, filters, range, budget),
    sampleShares(actor, filters, earlier, {
      captures: budget.captures * LOOK_BACK.budget,
      tokens: budget.tokens * LOOK_BACK.budget,
    }),
  ]);

  const items = [await auditTrials(and(labels, within(range)), filters.tz)];
  const counted: AuditedCall[][] = [];
  for (const [team, share] of shares) {
    const all = and(labels, IS_TRAFFIC, eq(captures.team, team), within({ from: earlier.from, to: range.to }));
    const earlierShare = earlierShares.get(team) ?? 1;
    const picked = [
      ...(await pickCaptures(and(all, within(earlier), inSample(earlierShare)), 0, budget.captures)),
      ...(await pickCaptures(and(all, within(range), inSample(share)), 1 / share, 2 * budget.captures)),
    ];
    const audit = await auditTeam({
      team,
      zone: filters.tz,
      from: range.from,
      all,
      share: Math.min(share, earlierShare),
      picked,
    });
    items.push(audit.items);
    counted.push(audit.calls.filter(({ weight }) => weight > 0));
  }

  const calls = counted.flat();
  const weights = [...new Map(calls.map(({ capture, weight }) => [capture, weight])).values()];
  const totals = CONTEXT_KINDS.map((kind) => ({
    kind,
    tokens: Math.round(sum(calls.map(({ kinds, weight }) => kinds[kind] * weight))),
  }));
  return {
    items: items.flat().sort(byMonthlyCost).slice(0, MOST_FINDINGS),
    input_tokens: tokensByKind(totals),
    captures: Math.round(sum(weights)),
    captures_read: weights.length,
    sampled: weights.some((weight) => weight > 1),
  };
}
