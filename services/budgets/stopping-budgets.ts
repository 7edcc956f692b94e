import { and, eq, inArray, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { GatewayBudgets, StoppingBudget } from '@/core/gateway/stopping-budget';
import { groupBy } from '@/core/group-by';
import { toPico } from '@/core/prices/money';
import { addDays, monthStart } from '@/core/time/time-range';
import { db } from '@/db/client';
import { budgets } from '@/db/schema/budgets';
import { costRollups } from '@/db/schema/cost-rollups';
import { teams } from '@/db/schema/teams';
import { authorizeAnywhere, may } from '@/services/authorize';
import { rollupRows } from '@/services/captures/rollups/rollup-rows';
import { clockIn, resolveRange } from '@/services/time-range';

/** Callers within this time share one answer, so that a server's many gateways cost no more than one. */
const FRESH_MS = 250;

/** A zone's month from its start to the end of today, which is what the Costs page counts too. */
interface Month {
  from: Date;
  to: Date;
  next_month: string;
  ends_at: Date;
}

const months = new Map<string, Month>();
let latest: { at: number; answer: Promise<StoppingBudget[]> } | undefined;

async function monthIn(tz: string): Promise<Month> {
  const known = months.get(tz);
  if (known && +known.from <= Date.now() && Date.now() < +known.to) return known;
  const { day } = await clockIn(tz);
  const next_month = monthStart(addDays(monthStart(day), 31));
  const soFar = await resolveRange({ from: monthStart(day), to: day, tz });
  const month = { ...soFar, next_month, ends_at: (await resolveRange({ from: next_month, tz })).from } as Month;
  months.set(tz, month);
  return month;
}

async function checkZone(tz: string, rows: (typeof budgets.$inferSelect)[]): Promise<StoppingBudget[]> {
  const month = await monthIn(tz);
  const names = rows.map(({ team }) => team);
  const sums = await db().execute<{ team: string; pico: string; calls: string }>(sql`
    select team, sum(cost_pico)::text as pico, sum(priced)::text as calls
    from ${rollupRows(month, [], inArray(costRollups.team, names))} group by team`);
  const checked: StoppingBudget[] = [];
  for (const { team, monthly_usd, stopped_until: stored } of rows) {
    const { pico = 0, calls = 0 } = sums.find((found) => found.team === team) ?? {};
    const left = toPico(monthly_usd) - BigInt(pico);
    const stopped_until = left <= 0n ? month.ends_at : null;
    if (stored?.getTime() !== stopped_until?.getTime()) {
      // A budget that was changed meanwhile is not judged by the old one's figures.
      const isSame = and(eq(budgets.monthly_usd, monthly_usd), eq(budgets.tz, tz), budgets.stop);
      await db()
        .update(budgets)
        .set({ stopped_until })
        .where(and(eq(budgets.team, team), isSame));
    }
    const calls_left = BigInt(pico) > 0n ? Math.max(0, Number((left * BigInt(calls)) / BigInt(pico))) : null;
    const until = stopped_until?.toISOString() ?? null;
    checked.push({ team, monthly_usd, tz, next_month: month.next_month, stopped_until: until, calls_left });
  }
  return checked;
}

async function checkAll(): Promise<StoppingBudget[]> {
  const rows = await db().select().from(budgets).where(eq(budgets.stop, true)).orderBy(budgets.team);
  const zones = [...groupBy(rows, ({ tz }) => tz)];
  return (await Promise.all(zones.map(([tz, inZone]) => checkZone(tz, inZone)))).flat();
}

/** Sets each stopping budget against the stored spend, and keeps the outcome in its row for the workers' queries. */
export function checkStoppingBudgets(maxAgeMs: number = FRESH_MS): Promise<StoppingBudget[]> {
  if (!latest || performance.now() - latest.at >= maxAgeMs) latest = { at: performance.now(), answer: checkAll() };
  return latest.answer;
}

/** The budgets that are stopping a team now, of the teams that the actor may read. */
export async function listStops(actor: Actor): Promise<StoppingBudget[]> {
  return (await checkStoppingBudgets()).filter(({ team, stopped_until }) => stopped_until && may(actor, 'read', team));
}

/** For a gateway that stores its captures as this actor. */
export async function gatewayBudgets(actor: Actor): Promise<GatewayBudgets> {
  authorizeAnywhere(actor, 'ingest');
  const isOwn = (team: string): boolean => may(actor, 'ingest', team);
  const items = (await checkStoppingBudgets()).filter(({ team }) => isOwn(team));
  const all =
    items.length === 0 ? [] : await db().select({ name: teams.name }).from(teams).orderBy(teams.created_at, teams.name);
  return { items, team: actor.team, teams: all.map(({ name }) => name).filter(isOwn), admin: actor.admin };
}
