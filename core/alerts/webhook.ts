import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { SkillgaugeError } from '@/core/errors';
import { httpUrl } from '@/core/input-fields';
import { excerpt } from '@/core/text';
import type { AlertDraft, AlertKind } from './alert';

const variable = z.string().regex(/^[A-Za-z_]\w*$/, 'should be the name of a variable, not its value');

export const webhookSchema = z
  .strictObject({ url: httpUrl.optional(), url_env: variable.optional(), secret_env: variable })
  .refine(({ url, url_env }) => !url !== !url_env, 'should have either url or url_env');

export type Webhook = z.output<typeof webhookSchema>;

const BARE_TITLES: Record<Exclude<AlertKind, 'budget'>, string> = {
  regression: 'A run has regressed',
  bloat: 'There is new bloat in the context',
  proposal: 'A fix is waiting for review',
};

/** For a webhook that several teams share. A budget's alert holds amounts alone, and stays as it is. */
export function withoutTeamText<Alert extends AlertDraft>(alert: Alert): Alert {
  if (alert.kind === 'budget') return alert;
  return { ...alert, title: BARE_TITLES[alert.kind], text: 'The team can read it in Skillgauge.', path: '/alerts' };
}

/** Escaping can make a text five times as long, and a Slack section holds 3,000 characters. */
const LONGEST_TEXT = 590;

function slackText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Slack reads `text` and `blocks`, where only the link is markup; other receivers read `alert`. */
export function webhookBody(alert: AlertDraft & { id: string; created_at: Date }, dashboard: string): string {
  const { id, kind, team, title, text, created_at } = alert;
  const url = dashboard + alert.path;
  const message = slackText(excerpt(`[${team}] ${title}. ${text}`, LONGEST_TEXT));
  return JSON.stringify({
    text: message,
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: 'section', text: { type: 'plain_text', text: message, emoji: false } },
      {
        type: 'context',
        elements: [{ type: 'mrkdwn', text: `<${slackText(url)}|Open in Skillgauge>`, verbatim: true }],
      },
    ],
    alert: { id, kind, team, title, text, url, created_at },
  });
}

/** No message here holds the address, since Slack's is itself a secret. */
export function webhookRequest(
  { url, url_env = '', secret_env }: Webhook,
  env: Readonly<Record<string, string | undefined>>,
  { id, body }: { id: string; body: string },
): { url: string; headers: Record<string, string> } {
  const target = httpUrl.safeParse(url ?? env[url_env]).data;
  if (!target) throw new SkillgaugeError('invalid', `${url_env} is not set to an http:// or https:// address.`);
  const timestamp = String(Math.floor(Date.now() / 1000));
  const secret = env[secret_env];
  if (!secret) throw new SkillgaugeError('invalid', `${secret_env} is not set.`);
  const signature = createHmac('sha256', secret).update(`${timestamp}.${body}`).digest('hex');
  const headers = {
    'content-type': 'application/json',
    'skillgauge-id': id,
    'skillgauge-timestamp': timestamp,
    'skillgauge-signature': `sha256=${signature}`,
  };
  return { url: target, headers };
}
