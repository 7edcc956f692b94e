import { and, desc, eq, type SQL } from 'drizzle-orm';
import { isSkillgaugeError } from '@/core/errors';
import { db } from '@/db/client';
import { proposals } from '@/db/schema/proposals';
import { skillVersions } from '@/db/schema/skills';
import { withSkillLock } from '@/services/skills/checkout';
import { WORKSPACE } from '@/services/skills/sync-workspace';
import { checkoutOf, currentVersion } from './checkout';

/** Records what has changed on disk under these pending proposals, so that they read as stale before anyone acts. */
export async function noticeEdits(condition: SQL | undefined): Promise<void> {
  const { team, skill, run_id, status, base_version_id, created_at } = proposals;
  const rows = await db()
    .selectDistinctOn([team, skill], { team, skill, run_id, hash: skillVersions.hash_with_modes })
    .from(proposals)
    .innerJoin(skillVersions, eq(skillVersions.id, base_version_id))
    .where(and(eq(status, 'pending'), condition))
    .orderBy(team, skill, desc(created_at));
  for (const row of rows) {
    try {
      const checkout = await checkoutOf(WORKSPACE, row);
      if (!checkout || checkout.snapshot.hash === row.hash) continue;
      await withSkillLock({ team: row.team, name: row.skill }, () => currentVersion(WORKSPACE, row));
    } catch (error) {
      // A file that cannot be read is no version. Approval says what is wrong with it.
      if (!isSkillgaugeError(error)) throw error;
    }
  }
}
