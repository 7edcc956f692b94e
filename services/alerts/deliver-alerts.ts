import { and, asc, eq, isNull, lte, notInArray, type SQL, sql } from 'drizzle-orm';
import { loadSettings } from '@/adapters/files/workspace';
import { outboundFetch } from '@/adapters/outbound';
import type { Actor } from '@/core/access/actor';
import { type Webhook, webhookBody, webhookRequest, withoutTeamText } from '@/core/alerts/webhook';
import { isSkillgaugeError } from '@/core/errors';
import { asObject } from '@/core/json';
import { db } from '@/db/client';
import { type AlertRow, alerts } from '@/db/schema/alerts';
import { declaredTeam } from '@/services/access/file-owners';
import { teamsOnServer } from '@/services/access/unowned-benchmarks';
import { authorizeAdmin } from '@/services/authorize';
import { dashboardUrl } from '@/services/dashboard-address';
import { notPaused } from '@/services/tasks/paused';

interface Webhooks {
  /** By team. */
  own: Map<string, Webhook>;
  /** For the teams that have none of their own. */
  server: Webhook | null;
}

export async function loadWebhooks(): Promise<Webhooks> {
  const { teams, alerts } = loadSettings();
  const own = new Map<string, Webhook>();
  for (const [team, { webhook }] of Object.entries(teams)) if (webhook) own.set(await declaredTeam(team), webhook);
  return { own, server: alerts.webhook ?? null };
}

const ANSWER_WITHIN_MS = 10_000;
/** With waits that double from 30 seconds, the last comes after about 17 hours. */
const MOST_ATTEMPTS = 12;

/** Schedules the next attempt before this one is made, so that no other worker sends it now, and one does if this dies. */
async function claimDue(ofTeams: SQL): Promise<AlertRow | undefined> {
  const isDue = and(
    ofTeams,
    notPaused('alert', alerts.id),
    eq(alerts.delivery, 'pending'),
    lte(alerts.next_attempt_at, sql`now()::timestamptz(3)`),
  );
  return db().transaction(async (tx) => {
    const [due] = await tx
      .select({ id: alerts.id })
      .from(alerts)
      .where(and(isDue, isNull(alerts.closed_at)))
      .orderBy(asc(alerts.next_attempt_at))
      .limit(1)
      .for('update', { skipLocked: true });
    if (!due) return undefined;
    const [claimed] = await tx
      .update(alerts)
      .set({
        attempts: sql`${alerts.attempts} + 1`,
        next_attempt_at: sql`now() + interval '30 seconds' * 2 ^ ${alerts.attempts}`,
      })
      .where(eq(alerts.id, due.id))
      .returning();
    return claimed;
  });
}

/** Returns why it failed. `fetch`'s own messages may quote the address, so only their codes are kept. */
async function send(webhook: Webhook, alert: AlertRow): Promise<string | null> {
  const body = webhookBody(alert, await dashboardUrl());
  try {
    const { url, headers } = webhookRequest(webhook, process.env, { id: alert.id, body });
    const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
    const response = await outboundFetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
    await response.body?.cancel().catch(() => {});
    return response.ok ? null : `The webhook answered ${response.status}.`;
  } catch (error) {
    if (isSkillgaugeError(error)) return error.message;
    const { cause, name } = asObject(error);
    return `The webhook could not be reached (${asObject(cause).code ?? name}).`;
  }
}

/** It stops at a failure, as the rest would meet the same outage or rate limit. */
async function deliverTo(webhook: Webhook, ofTeams: SQL, isShared: boolean, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted) {
    const alert = await claimDue(ofTeams);
    if (!alert) return;
    const delivery_error = await send(webhook, isShared ? withoutTeamText(alert) : alert);
    const unsent = alert.attempts < MOST_ATTEMPTS ? undefined : 'failed';
    await db()
      .update(alerts)
      .set({ delivery: delivery_error ? unsent : 'sent', delivery_error })
      .where(eq(alerts.id, alert.id));
    if (delivery_error) return;
  }
}

/** Sends what is due, each alert to its team's webhook or else to the server's. */
export async function deliverAlerts(actor: Actor, signal?: AbortSignal): Promise<void> {
  authorizeAdmin(actor, 'send alerts');
  const { own, server } = await loadWebhooks();
  const isShared = server !== null && (await teamsOnServer()).length > 1;
  await Promise.all([
    ...[...own].map(([team, webhook]) => deliverTo(webhook, eq(alerts.team, team), false, signal)),
    server && deliverTo(server, notInArray(alerts.team, [...own.keys()]), isShared, signal),
  ]);
}
