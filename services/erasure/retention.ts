import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { type Retention, type RetentionChange, retentionRequestSchema } from '@/core/erasure/retention';
import { SkillgaugeError } from '@/core/errors';
import { DAY_MS } from '@/core/time/time';
import { db, pg } from '@/db/client';
import { teams } from '@/db/schema/teams';
import { recordAudit } from '@/services/audit/record-audit';
import { authorize, permittedTeams } from '@/services/authorize';
import { enqueue } from '@/services/tasks/queue/enqueue';
import { parseTeamInput } from '@/services/team-named';
import { HAS_CONTENT } from './in-batches';
import { countDiscarded } from './sweep-replays';

export function cutoffOf(days: number): Date {
  return new Date(Date.now() - days * DAY_MS);
}

/** The teams that the actor administers. */
export function listRetention(actor: Actor): Promise<Retention[]> {
  return db()
    .select({ team: teams.name, days: teams.retention_days })
    .from(teams)
    .where(permittedTeams(actor, 'administer', teams.name))
    .orderBy(teams.name);
}

export async function requireAdministered(actor: Actor, team: string): Promise<void> {
  authorize(actor, 'administer', team);
  const [found] = await db().select().from(teams).where(eq(teams.name, team));
  if (!found) throw new SkillgaugeError('not_found', `There is no team "${team}".`);
}

async function countExpiring(team: string, days: number): Promise<number> {
  const [row] = await pg()<{ count: number }[]>`
    select count(*)::int from captures where team = ${team} and timestamp < ${cutoffOf(days)} and ${HAS_CONTENT()}`;
  return row?.count ?? 0;
}

/** Counts what a period would drop, and with `confirm` saves it. `expireContent` does the dropping. */
export async function setRetention(actor: Actor, input: object): Promise<RetentionChange> {
  const { team, days: given, confirm } = await parseTeamInput(actor, retentionRequestSchema, input);
  await requireAdministered(actor, team);
  const days = given === 'off' ? null : given;
  const expiring = days === null ? 0 : await countExpiring(team, days);
  const proposals = days === null ? 0 : await countDiscarded(team, () => pg()`timestamp < ${cutoffOf(days)}`);
  if (confirm) {
    await db().transaction(async (tx) => {
      await tx.update(teams).set({ retention_days: days }).where(eq(teams.name, team));
      await recordAudit(actor, { action: 'team.retention', team, target: team, detail: { days: given, expiring } }, tx);
    });
  }
  return { team, days, saved: confirm, expiring, proposals };
}

/** `setRetention` for a server, whose workers start on it at once. */
export async function queueRetention(actor: Actor, input: object): Promise<RetentionChange> {
  const change = await setRetention(actor, input);
  if (change.saved && change.expiring > 0) await enqueue('retention', {});
  return change;
}
