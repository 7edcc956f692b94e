import { eq } from 'drizzle-orm';
import { noteUsageOnly } from '@/adapters/spool/spool-root';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { db } from '@/db/client';
import { teams } from '@/db/schema/teams';
import { recordAudit } from '@/services/audit/record-audit';
import { authorize } from '@/services/authorize';
import { teamNamed } from '@/services/team-named';
import { ensureTeam } from './ensure-team';
import type { Team } from './list-teams';
import { usageOnlyTeams } from './usage-only';

/** Chooses whether the team's captures keep their content from now on. What is stored already stays as it is. */
export async function setKeepContent(actor: Actor, team: string, keep_content: boolean): Promise<Team> {
  const name = await teamNamed(actor, team);
  authorize(actor, 'administer', name);
  const detail = { keeps: keep_content ? 'content and usage' : 'usage only' };
  await db().transaction(async (tx) => {
    await ensureTeam(name, tx);
    await tx.update(teams).set({ keep_content }).where(eq(teams.name, name));
    await recordAudit(actor, { action: 'team.keep', team: name, target: name, detail }, tx);
  });
  // A gateway on this data folder may not reach the database again before its next call has to wait.
  await noteUsageOnly(undefined, { ...LOCAL_ACTOR, usage_only: await usageOnlyTeams(LOCAL_ACTOR) });
  return { name, keep_content };
}
