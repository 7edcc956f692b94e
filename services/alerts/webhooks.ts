import { loadSettings } from '@/adapters/files/workspace';
import type { Webhook } from '@/core/alerts/webhook';
import { declaredTeam } from '@/services/access/file-owners';

export interface Webhooks {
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
