import { resolve } from 'node:path';
import { and, desc, eq, type SQL } from 'drizzle-orm';
import { diskTree } from '@/adapters/files/file-tree';
import { shownPath } from '@/adapters/files/shown-path';
import { type LocatedSkill, readSkill } from '@/adapters/files/skill-folder';
import type { Actor } from '@/core/access/actor';
import { isSkillgaugeError, messageOf, SkillgaugeError } from '@/core/errors';
import type { SkillVersion } from '@/core/skills/skill';
import { db } from '@/db/client';
import { type ProposalRow, proposals } from '@/db/schema/proposals';
import { skillVersions } from '@/db/schema/skills';
import { assertOpenTo } from '@/services/access/ownership';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { findCheckout, withSkillLock } from '@/services/skills/checkout';
import { findSkillVersion } from '@/services/skills/get-version';
import { recordSkillVersion } from '@/services/skills/record-version';
import { WORKSPACE } from '@/services/skills/sync-workspace';

/**
 * A proposal's skill as it is on disk now: where its benchmark has it, whichever folder the command runs in, or else in
 * a workspace that has moved. Null where this machine has no checkout.
 */
export async function checkoutOf(
  actor: Actor,
  { run_id, skill, team }: Pick<ProposalRow, 'run_id' | 'skill' | 'team'>,
): Promise<LocatedSkill | null> {
  const run = await requireRunRow(actor, run_id);
  const { folder, benchmark } = await loadSpec(run);
  const path = resolve(folder, benchmark.skills[run.skills.findIndex(({ name }) => name === skill)]?.path ?? '');
  await assertOpenTo(actor, team, [path]);
  if (await diskTree.find(path)) {
    // It could be read for the run, so it has changed since.
    return readSkill(diskTree, path, skill).catch((error: unknown) => {
      throw new SkillgaugeError('conflict', messageOf(error), { cause: error });
    });
  }
  const moved = await findCheckout(actor, { name: skill, team });
  if (moved || !(await diskTree.find(folder))) return moved;
  throw new SkillgaugeError(
    'conflict',
    `${shownPath(path)} has been moved or deleted. Put it back, or run the benchmark again.`,
  );
}

export async function currentVersion(
  actor: Actor,
  row: Pick<ProposalRow, 'team' | 'skill' | 'run_id'>,
): Promise<SkillVersion> {
  const checkout = await checkoutOf(actor, row);
  if (!checkout) return findSkillVersion(actor, { name: row.skill, team: row.team });
  return recordSkillVersion(actor, checkout.snapshot, { team: row.team, path: checkout.path });
}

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
