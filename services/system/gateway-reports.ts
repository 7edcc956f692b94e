import { and, eq, lt, sql } from 'drizzle-orm';
import { z } from 'zod';
import { readLossCounts, reportOfLosses } from '@/adapters/spool/loss-counts';
import { spoolRoot } from '@/adapters/spool/spool-root';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { plural } from '@/core/format/number';
import { parseInput } from '@/core/parse-input';
import { gatewayReportSchema } from '@/core/system/gateway-report';
import { storableText } from '@/core/text';
import { db } from '@/db/client';
import { gatewayReports as table } from '@/db/schema/gateway-reports';
import { recordAudit } from '@/services/audit/record-audit';
import { authorize, authorizeAdmin } from '@/services/authorize';

const MOST_FOR_A_TEAM = 10_000;

export const gatewayReportsSchema = z.object({ reports: z.array(gatewayReportSchema).max(MOST_FOR_A_TEAM) });

export async function recordGatewayReports(actor: Actor, input: object): Promise<{ recorded: number }> {
  authorize(actor, 'ingest');
  const { reports } = parseInput(gatewayReportsSchema, input);
  const isOwn = eq(table.sender, actor.team);
  const isOld = lt(table.reported_at, sql`now() - interval '30 days'`);
  await db()
    .delete(table)
    .where(and(isOld, eq(table.dismissed, table.not_captured)));
  if ((await db().$count(table, isOwn)) + reports.length > MOST_FOR_A_TEAM) {
    throw new SkillgaugeError('too_large', `A team may have reports of ${plural(MOST_FOR_A_TEAM, 'gateway')} at most.`);
  }
  for (const { id, not_captured, lost_seconds_ago, spool } of reports) {
    const lost_at = sql`now() - ${lost_seconds_ago}::integer * interval '1 second'`;
    const state = spool && {
      ...spool,
      host: storableText(spool.host),
      // The cause of a loss stays on show after the gateway has recovered.
      problem: spool.problem ? storableText(spool.problem) : undefined,
      reported_at: sql`now()`,
    };
    await db()
      .insert(table)
      .values({ id, sender: actor.team, not_captured, lost_at, ...state })
      .onConflictDoUpdate({
        target: table.id,
        set: {
          not_captured: sql`greatest(${table.not_captured}, excluded.not_captured)`,
          lost_at: sql`greatest(${table.lost_at}, excluded.lost_at)`,
          ...state,
        },
        setWhere: isOwn,
      });
  }
  return { recorded: reports.length };
}

/** Sets the count of calls that were not captured back to nothing. The audit log keeps what it was. */
export async function dismissLosses(actor: Actor): Promise<void> {
  authorizeAdmin(actor, 'dismiss lost calls');
  await recordGatewayReports(LOCAL_ACTOR, { reports: (await readLossCounts(spoolRoot())).map(reportOfLosses) });
  await db().transaction(async (tx) => {
    const open = await tx.select().from(table).where(lt(table.dismissed, table.not_captured)).for('update');
    const calls = open.reduce((sum, row) => sum + row.not_captured - row.dismissed, 0);
    if (calls === 0) return;
    for (const { id, not_captured } of open)
      await tx.update(table).set({ dismissed: not_captured }).where(eq(table.id, id));
    await recordAudit(actor, { action: 'losses.dismiss', team: null, target: plural(calls, 'call') }, tx);
  });
}
