import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { type FindingQuery, findingQuerySchema } from '@/core/captures/filters';
import { addUsage, auditFrom, type TeamAudit } from '@/core/context/audit/team-audit';
import { byMonthlyCost, type FindingReport } from '@/core/context/findings/finding';
import { DAY_MS } from '@/core/time/time';
import { dayIn } from '@/core/time/time-range';
import { priceUnpriced } from '@/services/captures/pricing/reprice';
import { sumTraffic, type TrafficSums } from '@/services/captures/query/sample-captures';
import { countWorkers } from '@/services/tasks/workers';
import { parseTeamInput } from '@/services/team-named';
import { resolveRange } from '@/services/time-range';
import { auditScope } from './audit-scope';
import { BUDGET, type Budget } from './audit-team';
import { type AuditState, auditNow, auditStates, isCurrent, recentFromOf, scheduleAudits } from './stored-audits';
import { makeDueAuditsHere } from './update-audits';

/** Who asks, which decides for which outdated audits they wait: see `waitsFor`. */
type Reader = 'command' | 'api' | 'page';

export interface FindingOptions {
  reader?: Reader;
  budget?: Budget;
}

/** A page audits this many captures itself, which is quicker than asking a worker and loading again. */
const FEW_CAPTURES = 1000;
/** A change of up to this share of a team's captures and cost is well within the error of its sample. */
const SMALL_CHANGE = { all: 0.01, imported: 0.001 };
/** After a change of over this share, as by an import, somebody is likely to be waiting for the next audit. */
const LARGE_CHANGE = 0.05;
/** Audits that are being read pause for this many times as long as they take. */
const PAUSE_FACTOR = { usual: 10, awaited: 2 };

function isWithin(share: number, { basis: now, stored }: AuditState): boolean {
  const was = stored?.basis;
  if (!was || now.recent_from - was.recent_from > DAY_MS) return false;
  return (['captures', 'cost_pico'] as const).every(
    (figure) => Math.abs(now[figure] - was[figure]) <= share * was[figure],
  );
}

/** Whether the team has too many captures to read them all, and they have changed little since its audit. */
function isClose(state: AuditState, budget: Budget): boolean {
  const { captures = 0, imported = 0 } = state.stored?.basis ?? {};
  return (
    captures > budget.captures &&
    isWithin(SMALL_CHANGE.all, state) &&
    Math.abs(state.basis.imported - imported) <= SMALL_CHANGE.imported * captures
  );
}

/**
 * The outdated audits that are made while the reader waits. A page does not wait, since it can load again. The API waits
 * unless little has changed. A command also waits for anything that was imported, and for all if no worker is running.
 */
function waitsFor(reader: Reader, outdated: AuditState[], hasWorker: boolean, budget: Budget): AuditState[] {
  const isFew = sum(outdated.map(({ basis }) => basis.captures)) <= FEW_CAPTURES;
  return outdated.filter((state) => {
    if (reader === 'page') return isFew || state.stored?.failed;
    if (reader === 'api') return !isClose(state, budget);
    return (
      !isClose(state, budget) || !hasWorker || state.basis.imported_digest !== state.stored?.basis?.imported_digest
    );
  });
}

/**
 * The findings in the actor's traffic, from each team's stored audit. They come from all traffic up to the end of the
 * range, and savings from the last 30 days of it. The start of the range decides only which findings show and what they
 * have cost, so every page and command gives the same saving.
 */
export async function getFindings(
  actor: Actor,
  query: FindingQuery = {},
  { reader = 'command', budget }: FindingOptions = {},
): Promise<FindingReport> {
  const filters = await parseTeamInput(actor, findingQuerySchema, query);
  const [range] = await Promise.all([resolveRange(filters), priceUnpriced()]);
  const { scope: usual, recent_until } = await auditScope(actor, filters, range.to);
  const scope = { ...usual, budget };
  const [states, inRange, recent] = await Promise.all([
    auditStates(actor, scope, { team: filters.team, withTimeline: range.from !== undefined }),
    sumTraffic(actor, filters, range),
    sumTraffic(actor, filters, { from: recentFromOf(scope), to: range.to }),
  ]);

  const outdated = states.filter((state) => !isCurrent(state));
  const hasWorker = outdated.length > 0 && (await countWorkers()) > 0;
  const waited = waitsFor(reader, outdated, hasWorker, budget ?? BUDGET);
  const behind = outdated.filter((state) => !waited.includes(state));
  const took_ms = sum(behind.map(({ stored }) => stored?.took_ms ?? 0));
  const pauseOf = (state: AuditState): number =>
    isWithin(LARGE_CHANGE, state) ? PAUSE_FACTOR.usual * took_ms : PAUSE_FACTOR.awaited * (state.stored?.took_ms ?? 0);
  await scheduleAudits(
    scope,
    behind.map((state) => ({ team: state.team, pause_ms: pauseOf(state) })),
  );
  if (behind.length > 0 && !hasWorker) makeDueAuditsHere();

  const audits: TeamAudit[] = [];
  for (const state of states) {
    const { audit, timeline } = waited.includes(state)
      ? await auditNow(state.team, scope)
      : { audit: JSON.parse(state.stored?.audit ?? 'null'), timeline: JSON.parse(state.stored?.timeline ?? 'null') };
    if (audit) audits.push(range.from ? auditFrom(audit, timeline, +range.from) : audit);
  }

  const spentIn = (teams: Map<string, TrafficSums>): number => sum([...teams.values()].map((team) => team.spent_usd));
  const { captures, read, ...input_tokens } = addUsage(audits.map(({ usage }) => usage));
  const times = behind.flatMap(({ stored }) => (stored?.audit && stored.audited_at ? +stored.audited_at : []));
  return {
    items: audits
      .flatMap(({ items }) => items)
      .map((finding) => ({ ...finding, since: dayIn(Date.parse(finding.first_seen), filters.tz) }))
      .sort(byMonthlyCost),
    recent_until,
    recent_spent_usd: spentIn(recent),
    spent_usd: spentIn(inRange),
    input_tokens,
    captures: Math.round(captures),
    captures_read: read,
    sampled: captures > read,
    as_of: times.length > 0 ? new Date(Math.min(...times)).toISOString() : null,
    updating: behind.some((state) => !isWithin(LARGE_CHANGE, state)),
    unaudited: behind.flatMap(({ team, stored }) => (stored?.audit ? [] : team)),
  };
}
