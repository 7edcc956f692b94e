import { workspaceRoot } from '@/adapters/env';
import { shownPath } from '@/adapters/files/shown-path';
import type { Actor } from '@/core/access/actor';
import { authorize } from '@/services/access/authorize';
import { recordAudit } from '@/services/audit/record-audit';
import { findCheckout, withSkillLock } from './checkout';
import { findSkillVersion } from './get-version';
import { recordSkillVersion } from './record-version';
import { teamOfSkill } from './team-of-skill';
import { makeCurrent } from './write-checkout';

export interface RestoredVersion {
  name: string;
  version: number;
  /** Its SKILL.md; null where this machine has no checkout. */
  written_path: string | null;
}

/** Makes an earlier version current again, on disk too. What was there is recorded first, so nothing is lost. */
export async function restoreVersion(
  actor: Actor,
  { name, version, team: named }: { name: string; version: number; team?: string },
): Promise<RestoredVersion> {
  const team = named ?? (await teamOfSkill(actor, name));
  authorize(actor, 'change', team);
  const wanted = await findSkillVersion(actor, { name, version, team });
  return withSkillLock(wanted, async () => {
    const checkout = await findCheckout(actor, wanted);
    if (checkout) await recordSkillVersion(actor, checkout.snapshot, { team, path: checkout.path });
    await makeCurrent(actor, checkout, wanted, (tx) =>
      recordAudit(actor, { action: 'skill.restore', team, target: name, detail: { version } }, tx),
    );
    return { name, version, written_path: checkout && shownPath(checkout.path, workspaceRoot()) };
  });
}
