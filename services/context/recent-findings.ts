import { LRUCache } from 'lru-cache';
import { logFault } from '@/adapters/log';
import type { Actor } from '@/core/access/actor';
import { type FindingQuery, findingQuerySchema } from '@/core/captures/filters';
import type { CostTotal } from '@/core/captures/views';
import type { FindingReport } from '@/core/context/findings/finding';
import { dayIn } from '@/core/time/time-range';
import { db } from '@/db/client';
import { teams } from '@/db/schema/teams';
import { readableTeams } from '@/services/authorize';
import { countUnreadSessions } from '@/services/captures/analysis/refresh-sessions';
import { getCosts } from '@/services/costs/get-costs';
import { parseTeamInput } from '@/services/team-named';
import { getFindings } from './get-findings';

/** An audit of fewer captures is quick enough to make for every view. */
const LARGE_CAPTURES = 2000;
/** Once the captures or their cost have moved by more, as after an import, a page waits for a new audit. */
const MOST_CHANGE = 0.05;
const SHORTEST_PAUSE_MS = 60_000;

export interface RecentReport extends FindingReport {
  /** When the audit was made, if something has changed since. */
  as_of: string | null;
  /** A newer audit is under way. */
  updating: boolean;
}

/** What an audit went by. */
interface Basis {
  total: CostTotal;
  unread: number;
  day: string;
}

interface Audit {
  basis: Basis;
  time: number;
  report: FindingReport;
  updating: boolean;
}

const audits = new LRUCache<string, Audit>({ max: 100 });

function isClose(was: CostTotal, now: CostTotal): boolean {
  return (['captures', 'cost_usd'] as const).every(
    (figure) => Math.abs((now[figure] ?? 0) - (was[figure] ?? 0)) <= MOST_CHANGE * (was[figure] ?? 0),
  );
}

/**
 * `getFindings` for pages. A large audit takes seconds, so this gives the last one while the traffic has changed
 * little, and makes the next in the background. One from before a deletion or an expiry is never given.
 */
export async function recentFindings(
  actor: Actor,
  query: FindingQuery,
  largeCaptures: number = LARGE_CAPTURES,
): Promise<RecentReport> {
  const filters = await parseTeamInput(actor, findingQuerySchema, query);
  const [scope, { total }, unread] = await Promise.all([
    db()
      .select({ name: teams.name, erasures: teams.erasures })
      .from(teams)
      .where(readableTeams(actor, teams.name))
      .orderBy(teams.name),
    // An audit reads the traffic before the range too.
    getCosts(actor, { ...filters, from: undefined }),
    countUnreadSessions(actor),
  ]);
  // Pages leave a filter out in different ways, which must not make different keys.
  const key = JSON.stringify([scope, Object.entries(filters).filter(([, value]) => value)]);
  const basis = { total, unread, day: dayIn(Date.now(), 'UTC') };

  async function audit(): Promise<FindingReport> {
    const time = Date.now();
    const report = await getFindings(actor, query);
    if (total.captures >= largeCaptures) audits.set(key, { basis, time, report, updating: false });
    return report;
  }

  const last = audits.get(key);
  if (!last || !isClose(last.basis.total, total)) return { ...(await audit()), as_of: null, updating: false };
  if (JSON.stringify(last.basis) === JSON.stringify(basis)) return { ...last.report, as_of: null, updating: false };
  if (!last.updating && Date.now() - last.time >= SHORTEST_PAUSE_MS) {
    last.updating = true;
    // Without the old audit, the next view makes its own, and shows any error.
    audit().catch((error) => {
      audits.delete(key);
      logFault(error);
    });
  }
  return { ...last.report, as_of: new Date(last.time).toISOString(), updating: last.updating };
}
