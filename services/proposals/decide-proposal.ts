import { workspaceRoot } from '@/adapters/env';
import { shownPath } from '@/adapters/files/shown-path';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { CANCELLED, type Proposal } from '@/core/proposals/proposal';
import { maskSecrets } from '@/core/secrets/mask';
import { changedFiles } from '@/core/skills/changed-files';
import { storableText } from '@/core/text';
import { db, type Transaction } from '@/db/client';
import type { ProposalRow } from '@/db/schema/proposals';
import { recordAudit } from '@/services/audit/record-audit';
import { withSkillLock } from '@/services/skills/checkout';
import { recordSkillVersion } from '@/services/skills/record-version';
import { assertRewritable, makeCurrent } from '@/services/skills/write-checkout';
import { checkoutOf } from './checkout';
import { getProposal, loadVersions } from './get-proposal';
import { decidedBy, requireProposalRow, retireReplaced, updateProposal } from './proposal-rows';

const LONGEST_REASON = 2000;

function notOpen({ status, skill, base_version }: ProposalRow, verb: string): SkillgaugeError {
  if (status === verb) return new SkillgaugeError('conflict', `This proposal has already been ${verb}.`);
  if (status !== 'stale')
    return new SkillgaugeError('conflict', `This proposal is ${status}, so it cannot be ${verb}.`);
  const remedy = 'Rebase it to have it tested on the current version.';
  return new SkillgaugeError(
    'conflict',
    `The skill "${skill}" has changed since v${base_version}, so this proposal is stale. ${remedy}`,
  );
}

/** Says whether the proposal was still open. The reason stays out of the audit log, as it may quote captures. */
async function decide(
  actor: Actor,
  row: ProposalRow,
  changes: Partial<ProposalRow> & { status: 'approved' | 'rejected' },
  tx: Transaction,
): Promise<boolean> {
  const action = changes.status === 'approved' ? 'proposal.approve' : 'proposal.reject';
  const detail = { proposal: row.id, base_version: row.base_version, version: changes.approved_version };
  const wasOpen = await updateProposal(row.id, ['pending', 'stale'], { ...changes, ...decidedBy(actor) }, tx);
  if (wasOpen) await recordAudit(actor, { action, team: row.team, target: row.skill, detail }, tx);
  return wasOpen;
}

async function approveLocked(actor: Actor, id: string): Promise<void> {
  let row = await requireProposalRow(actor, id, 'change');
  const versions = await loadVersions(actor, row);
  if (!versions || !['pending', 'stale'].includes(row.status)) throw notOpen(row, 'approved');
  const { team } = row;
  const checkout = await checkoutOf(actor, row);
  // The file holds the edit already if its patch was applied by hand, or an approval died after writing it.
  const isApplied =
    row.status === 'pending' && checkout && changedFiles(checkout.snapshot, versions.candidate).length === 0;
  if (checkout && !isApplied) {
    await recordSkillVersion(actor, checkout.snapshot, { team, path: checkout.path });
    row = await requireProposalRow(actor, id);
  }
  if (row.status !== 'pending') throw notOpen(row, 'approved');

  const written_path = checkout && shownPath(checkout.path, workspaceRoot());
  await makeCurrent(actor, checkout, versions.candidate, (tx, approved_version) =>
    decide(actor, row, { status: 'approved', approved_version, written_path }, tx),
  );
  if (row.parent_id) await retireReplaced(actor, row.id);
}

/**
 * Writes SKILL.md and makes it the skill's next version. It is a `conflict` if the proposal is not pending or the skill
 * has changed, be it only on disk.
 */
export async function approveProposal(actor: Actor, id: string): Promise<Proposal> {
  const { team, skill } = await requireProposalRow(actor, id, 'change');
  await withSkillLock({ team, name: skill }, () => approveLocked(actor, id));
  return getProposal(actor, id);
}

/** The file that approval would write, or null where it would write none. It throws what approval would be refused with. */
export async function fileToWrite(actor: Actor, id: string): Promise<{ path: string; applied: boolean } | null> {
  const row = await requireProposalRow(actor, id, 'change');
  const [versions, checkout] = await Promise.all([loadVersions(actor, row), checkoutOf(actor, row)]);
  if (!versions || !checkout) return null;
  await assertRewritable(actor, checkout, versions.candidate);
  const applied = changedFiles(checkout.snapshot, versions.candidate).length === 0;
  return { path: shownPath(checkout.path, workspaceRoot()), applied };
}

/** Later proposers are shown the edit with its reason. */
export async function rejectProposal(actor: Actor, id: string, reason: unknown = ''): Promise<Proposal> {
  const row = await requireProposalRow(actor, id, 'change');
  if (typeof reason !== 'string' || reason.length > LONGEST_REASON) {
    throw new SkillgaugeError('invalid', `Give the reason as text of at most ${LONGEST_REASON} characters.`);
  }
  const changes = { status: 'rejected' as const, reason: storableText(maskSecrets(reason.trim())) || null };
  const rejected = await withSkillLock({ team: row.team, name: row.skill }, () =>
    db().transaction((tx) => decide(actor, row, changes, tx)),
  );
  if (!rejected) throw notOpen(await requireProposalRow(actor, id), 'rejected');
  return getProposal(actor, id);
}

/** Whichever process is preparing it stops within a second or so. */
export async function cancelProposal(actor: Actor, id: string): Promise<Proposal> {
  await requireProposalRow(actor, id, 'change');
  const changes = { status: 'failed' as const, stage: null, reason: CANCELLED, ...decidedBy(actor) };
  if (!(await updateProposal(id, ['preparing'], changes))) {
    throw new SkillgaugeError('conflict', 'This proposal is no longer being prepared.');
  }
  return getProposal(actor, id);
}
