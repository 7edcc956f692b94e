import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { Sides } from '@/core/comparison/comparison';
import type { Proposal } from '@/core/improvement/proposal';
import { diffSkills } from '@/core/skills/diff-skills';
import type { SkillVersion } from '@/core/skills/skill';
import type { SkillDiff } from '@/core/skills/skill-diff';
import { skillPatch } from '@/core/skills/skill-patch';
import { type ProposalRow, proposals } from '@/db/schema/proposals';
import { getRunProgress } from '@/services/runs/run-progress';
import { getSkillVersion } from '@/services/skills/get-version';
import { noticeEdits } from './notice-edits';
import { requireProposalRow, toListing } from './proposal-rows';

export interface ProposalWithChanges {
  proposal: Proposal;
  /** Its diff word by word; null if its edits were refused, or are not written yet. */
  changes: SkillDiff | null;
  /** The SKILL.md that it would make. */
  text: string | undefined;
}

export async function loadVersions(actor: Actor, row: ProposalRow): Promise<Sides<SkillVersion> | null> {
  if (row.candidate_version_id === null) return null;
  const baseline = await getSkillVersion(actor, row.base_version_id);
  return { baseline, candidate: await getSkillVersion(actor, row.candidate_version_id) };
}

async function progressOf(actor: Actor, { status, stage_run_id }: ProposalRow): Promise<Proposal['progress']> {
  const [run] = status === 'preparing' && stage_run_id ? await getRunProgress(actor, [stage_run_id]) : [];
  return run?.planned_trials ? { trials: run.trials, planned_trials: run.planned_trials } : null;
}

export async function getProposalWithChanges(actor: Actor, id: string): Promise<ProposalWithChanges> {
  await noticeEdits(eq(proposals.id, (await requireProposalRow(actor, id)).id));
  const row = await requireProposalRow(actor, id);
  const [versions, progress] = await Promise.all([loadVersions(actor, row), progressOf(actor, row)]);
  const { edits, evidence, comparison, ...listed } = row;
  const diff = versions ? skillPatch(versions.baseline, versions.candidate) : '';
  return {
    proposal: { ...toListing(listed), diff, edits, evidence, comparison, progress },
    text: versions?.candidate.text,
    changes: versions && diffSkills(versions.baseline, versions.candidate),
  };
}

export async function getProposal(actor: Actor, id: string): Promise<Proposal> {
  return (await getProposalWithChanges(actor, id)).proposal;
}
