import { hostname } from 'node:os';
import { desc, gt, inArray, or, sql } from 'drizzle-orm';
import { inspectSpool, type SpoolOnDisk } from '@/adapters/spool/inspect-spool';
import { spoolRoot } from '@/adapters/spool/spool-root';
import { type SpoolState, STUCK_SECONDS, secondsSince } from '@/core/system/gateway-report';
import { db } from '@/db/client';
import { gatewayReports as table } from '@/db/schema/gateway-reports';

export interface TroubledGateway {
  id: string;
  host: string | null;
  state: SpoolState;
  /** Less those that were dismissed. */
  not_captured: number;
  lost_at: Date | null;
  /** Null once it has fallen silent. */
  waiting: number | null;
  problem: string | null;
}

export interface SpoolHealth {
  state: SpoolState;
  not_captured: number;
  gateways: TroubledGateway[];
  local: SpoolOnDisk;
}

const LATELY = sql`now() - ${STUCK_SECONDS}::integer * interval '1 second'`;

function worst(states: SpoolState[]): SpoolState {
  return states.includes('full') ? 'full' : states.includes('stuck') ? 'stuck' : 'ok';
}

/** What the gateways have reported, and what this disk shows: a full database takes no reports either. */
export async function spoolHealth(): Promise<SpoolHealth> {
  const local = await inspectSpool(spoolRoot());
  const unreported = new Map(local.lossCounts.map((lossCount) => [lossCount.id, lossCount]));
  const isLive = gt(table.reported_at, LATELY);
  const rows = await db()
    .select({ row: table, live: isLive.mapWith(Boolean) })
    .from(table)
    .where(or(isLive, gt(table.not_captured, table.dismissed), inArray(table.id, [...unreported.keys()])))
    .orderBy(desc(table.reported_at));

  const gateways = rows.map(({ row, live }): TroubledGateway => {
    const lost = Math.max(row.not_captured, unreported.get(row.id)?.count ?? 0);
    unreported.delete(row.id);
    return {
      id: row.id,
      host: row.host,
      state: live ? row.state : 'ok',
      not_captured: lost - row.dismissed,
      lost_at: row.lost_at,
      waiting: live ? row.waiting : null,
      problem: row.problem,
    };
  });
  for (const { id, count, at } of unreported.values()) {
    const state = secondsSince(at) < STUCK_SECONDS ? 'full' : 'ok';
    const lost = { not_captured: count, lost_at: new Date(at) };
    gateways.push({ id, host: hostname(), state, ...lost, waiting: null, problem: null });
  }
  return {
    state: worst([local.oldest_seconds >= STUCK_SECONDS ? 'stuck' : 'ok', ...gateways.map(({ state }) => state)]),
    not_captured: gateways.reduce((sum, gateway) => sum + gateway.not_captured, 0),
    gateways: gateways.filter(({ state, not_captured }) => state !== 'ok' || not_captured > 0),
    local,
  };
}
