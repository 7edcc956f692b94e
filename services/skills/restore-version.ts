import { workspaceRoot } from '@/adapters/env';
import { shownPath } from '@/adapters/files/shown-path';
import { type LocatedSkill, readSkillRemains } from '@/adapters/files/skill-folder';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { changedFiles } from '@/core/skills/changed-files';
import type { SkillVersion } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { snapshotOf } from '@/core/skills/snapshot';
import { recordAudit } from '@/services/audit/record-audit';
import { authorize } from '@/services/authorize';
import { checkoutPath, findCheckout, withSkillLock } from './checkout';
import { findSkillVersion } from './get-version';
import { recordSkillVersion } from './record-version';
import { teamOfSkill } from './team-of-skill';
import { assertRewritable, makeCurrent, wasOnDisk } from './write-checkout';

export interface RestoredVersion {
  name: string;
  version: number;
  /** Its SKILL.md; null where this machine has no checkout. */
  written_path: string | null;
}

/** Records what is on disk, and gives it. Files that have lost their SKILL.md are recorded with the current version's. */
async function recordCheckout(actor: Actor, wanted: SkillVersion): Promise<LocatedSkill | null> {
  const { team, name } = wanted;
  const path = await checkoutPath(actor, wanted);
  if (!path) return null;
  const current = await findSkillVersion(actor, { team, name });
  const remains = await readSkillRemains(path, current);
  if (!remains) {
    const checkout = await findCheckout(actor, wanted);
    if (checkout) await recordSkillVersion(actor, checkout.snapshot, { team, path: checkout.path });
    return checkout;
  }
  if (changedFiles(remains.snapshot, wanted).some((file) => file.path !== SKILL_FILE && file.before)) {
    const files = [
      ...current.files.filter((file) => file.path === SKILL_FILE),
      ...remains.snapshot.files.filter((file) => file.path !== SKILL_FILE),
    ];

    await recordSkillVersion(actor, snapshotOf(files, name), { team, from_disk: await wasOnDisk(current) });
  }
  return remains;
}

/** Makes an earlier version current again, on disk too. What was there is recorded first, so nothing is lost. */
export async function restoreVersion(
  actor: Actor,
  { name, version, team: named }: { name: string; version: number; team?: string },
): Promise<RestoredVersion> {
  const team = await teamOfSkill(actor, name, named);
  authorize(actor, 'change', team);
  const wanted = await findSkillVersion(actor, { name, version, team });
  if (wanted.seen_in_traffic) {
    throw new SkillgaugeError(
      'conflict',
      `v${version} of "${name}" was only seen in traffic. It lacks the skill's other files, so it cannot be restored.`,
    );
  }
  return withSkillLock(wanted, async () => {
    const checkout = await recordCheckout(actor, wanted);
    if (checkout) await assertRewritable(actor, checkout, wanted);
    await makeCurrent(actor, checkout, wanted, (tx) =>
      recordAudit(actor, { action: 'skill.restore', team, target: name, detail: { version } }, tx),
    );
    return { name, version, written_path: checkout && shownPath(checkout.path, workspaceRoot()) };
  });
}
