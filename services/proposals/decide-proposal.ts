import { dirname } from 'node:path';
import { z } from 'zod';
import { workspaceRoot } from '@/adapters/env';
import { filesOfSkill } from '@/adapters/files/file-owners';
import { shownPath } from '@/adapters/files/shown-path';
import type { LocatedSkill } from '@/adapters/files/skill-folder';
import type { Actor } from '@/core/access/actor';
import { messageOf, SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import { changesSettings } from '@/core/proposals/check-candidate';
import { branchName, commitMessage, proposalTrailer } from '@/core/proposals/commit-message';
import { CANCELLED, type Proposal } from '@/core/proposals/proposal';
import type { Sides } from '@/core/runs/sides';
import { maskSecrets } from '@/core/secrets/mask';
import { changedFiles } from '@/core/skills/changed-files';
import type { SkillVersion } from '@/core/skills/skill';
import { storableText } from '@/core/text';
import { db, type Transaction } from '@/db/client';
import type { ProposalRow } from '@/db/schema/proposals';
import { recordAudit } from '@/services/audit/record-audit';
import { requireRunRow } from '@/services/runs/run-rows';
import { withSkillLock } from '@/services/skills/checkout';
import { recordSkillVersion } from '@/services/skills/record-version';
import { assertRewritable, makeCurrent } from '@/services/skills/write-checkout';
import { checkWrite } from './check-edit';
import { checkoutOf } from './checkout';
import { getProposal, loadVersions } from './get-proposal';
import { decidedBy, requireProposalRow, retireReplaced, toListing, updateProposal } from './proposal-rows';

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
  const { approved_version: version, branch, commit } = changes;
  const detail = { proposal: row.id, base_version: row.base_version, version, branch, commit };
  const wasOpen = await updateProposal(row.id, ['pending', 'stale'], { ...changes, ...decidedBy(actor) }, tx);
  if (wasOpen) await recordAudit(actor, { action, team: row.team, target: row.skill, detail }, tx);
  return wasOpen;
}

export const approvalSchema = z.strictObject({
  branch: z
    .union([z.string().min(1), z.boolean()])
    .optional()
    .describe('Commit to a new git branch of this name, and write no file. With true, the branch is named for you'),
});

export type ApprovalOptions = z.input<typeof approvalSchema>;

function assertApprovable(actor: Actor, checkout: LocatedSkill, candidate: SkillVersion): Promise<void> {
  return assertRewritable(actor, checkout, candidate, async () => {
    const refusal = changesSettings({ before: checkout.snapshot.text, after: candidate.text })
      ? 'The edit changes frontmatter other than the description.'
      : await checkWrite(actor, checkout, candidate);
    if (refusal !== null) throw new SkillgaugeError('forbidden', refusal);
  });
}

/** The one file that an edit changes, or else the skill's folder. */
function writtenPath({ path }: LocatedSkill, { baseline, candidate }: Sides<SkillVersion>): string {
  const [first, ...more] = filesOfSkill(path, changedFiles(baseline, candidate));
  return shownPath(first && more.length === 0 ? first : dirname(path), workspaceRoot()) || '.';
}

/** The version gets its number, and becomes current once the work tree has it. */
async function approveToBranch(
  actor: Actor,
  row: ProposalRow,
  checkout: LocatedSkill,
  candidate: SkillVersion,
  branch: string,
): Promise<void> {
  const quotes_prompts = (await requireRunRow(actor, row.run_id)).benchmark_id !== null;
  const proposal = { ...toListing(row), comparison: row.comparison };
  const message = commitMessage(proposal, { approved_by: actor.name, quotes_prompts });
  const { commitToBranch } = await import('@/adapters/git/commit-to-branch');
  const commit = await commitToBranch(checkout, candidate, { branch, message, mark: proposalTrailer(row.id) });
  await recordSkillVersion(actor, candidate, {
    team: row.team,
    from_disk: true,
    alongside: (tx, approved_version) =>
      decide(actor, row, { status: 'approved', approved_version, branch, commit }, tx),
  });
}

async function approveLocked(actor: Actor, id: string, { branch }: ApprovalOptions): Promise<void> {
  let row = await requireProposalRow(actor, id, 'change');
  const versions = await loadVersions(actor, row);
  if (!versions || !['pending', 'stale'].includes(row.status)) throw notOpen(row, 'approved');
  const { team } = row;
  const { candidate } = versions;
  const checkout = await checkoutOf(actor, row);
  // The files hold the edit already if its patch was applied by hand, or an approval died after writing them.
  const isApplied = row.status === 'pending' && checkout && changedFiles(checkout.snapshot, candidate).length === 0;
  if (checkout && !isApplied) {
    await recordSkillVersion(actor, checkout.snapshot, { team, path: checkout.path });
    row = await requireProposalRow(actor, id);
  }
  if (row.status !== 'pending') throw notOpen(row, 'approved');
  if (checkout) await assertApprovable(actor, checkout, candidate);

  if (!branch) {
    const written_path = checkout && writtenPath(checkout, versions);
    await makeCurrent(actor, checkout, candidate, (tx, approved_version) =>
      decide(actor, row, { status: 'approved', approved_version, written_path }, tx),
    );
  } else if (checkout && changedFiles(checkout.snapshot, candidate).length > 0) {
    await approveToBranch(actor, row, checkout, candidate, branch === true ? branchName(row) : branch);
  } else {
    const fault = checkout ? 'the work tree holds the edit already' : 'this machine has no checkout of the skill';
    throw new SkillgaugeError('invalid', `No branch can be made, since ${fault}. Approve it without one.`);
  }
  if (row.parent_id) await retireReplaced(actor, row.id);
}

/**
 * Writes the edit's files, or commits them to a new branch, and makes it the skill's next version. It is a `conflict`
 * if the proposal is not pending or the skill has changed, be it only on disk.
 */
export async function approveProposal(actor: Actor, id: string, options: ApprovalOptions = {}): Promise<Proposal> {
  const { team, skill } = await requireProposalRow(actor, id, 'change');
  // Taken as not given, an empty name would write the files that were to be left alone.
  if (options.branch === '') throw new SkillgaugeError('invalid', "The branch's name is empty.");
  const given = parseInput(approvalSchema, options);
  await withSkillLock({ team, name: skill }, () => approveLocked(actor, id, given));
  return getProposal(actor, id);
}

export interface PlannedApproval {
  /** The files that it would write. */
  paths: string[];
  /** They hold the edit already. */
  applied: boolean;
  /** A name for a branch to commit to instead, and why none can be made if that is so. Null outside a git repository. */
  branch: { name: string; refusal: string | null } | null;
}

/** Null where approval would write nothing. It throws what approval would be refused with. */
export async function planApproval(actor: Actor, id: string): Promise<PlannedApproval | null> {
  const row = await requireProposalRow(actor, id, 'change');
  const [versions, checkout] = await Promise.all([loadVersions(actor, row), checkoutOf(actor, row)]);
  if (!versions || !checkout) return null;
  await assertApprovable(actor, checkout, versions.candidate);
  const applied = changedFiles(checkout.snapshot, versions.candidate).length === 0;
  const files = filesOfSkill(checkout.path, changedFiles(versions.baseline, versions.candidate));
  const { branchPoint, repositoryOf } = await import('@/adapters/git/commit-to-branch');
  const isInGit = !applied && (await repositoryOf(checkout.path).catch(() => null)) !== null;
  const refusal = isInGit ? await branchPoint(checkout).then(() => null, messageOf) : null;
  return {
    paths: files.map((file) => shownPath(file, workspaceRoot())),
    applied,
    branch: isInGit ? { name: branchName(row), refusal } : null,
  };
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
