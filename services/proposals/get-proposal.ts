import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { changedTexts, proposedTexts } from '@/core/proposals/file-changes';
import { mergeFiles } from '@/core/proposals/merge-texts';
import type { Conflict, Proposal } from '@/core/proposals/proposal';
import type { Sides } from '@/core/runs/sides';
import { maskSecrets } from '@/core/secrets/mask';
import { redactJson } from '@/core/secrets/redact-values';
import { changedFiles } from '@/core/skills/changed-files';
import { diffSkills } from '@/core/skills/diff-skills';
import type { SkillSnapshot, SkillVersion } from '@/core/skills/skill';
import type { SkillDiff } from '@/core/skills/skill-diff';
import { textOf } from '@/core/skills/skill-file';
import { skillPatch } from '@/core/skills/skill-patch';
import { type ProposalRow, proposals } from '@/db/schema/proposals';
import { may } from '@/services/authorize';
import { getRunProgress } from '@/services/runs/run-progress';
import { findSkillVersion, getSkillVersion } from '@/services/skills/get-version';
import { WORKSPACE } from '@/services/skills/sync-workspace';
import { checkoutOf, noticeEdits } from './checkout';
import { sourceOfFix } from './from-captures/follow-fix';
import { requireProposalRow, toListing } from './proposal-rows';

export interface ProposalWithChanges {
  proposal: Proposal;
  /** Its diff word by word; null if its edits were refused, or are not written yet. */
  changes: SkillDiff | null;
  /** The SKILL.md that it would make, with secrets masked. */
  text: string | undefined;
  /** The paths of the scripts that it changes or adds. */
  scripts: string[];
}

export async function loadVersions(actor: Actor, row: ProposalRow): Promise<Sides<SkillVersion> | null> {
  if (row.candidate_version_id === null) return null;
  const baseline = await getSkillVersion(actor, row.base_version_id);
  return { baseline, candidate: await getSkillVersion(actor, row.candidate_version_id) };
}

function maskedSkill(skill: SkillSnapshot): SkillSnapshot {
  const files = skill.files.map((file) => {
    const text = textOf(file.content);
    const masked = text && maskSecrets(text);
    return masked && masked !== text ? { ...file, content: Buffer.from(masked) } : file;
  });
  return { ...skill, files };
}

async function progressOf(actor: Actor, { status, stage_run_id }: ProposalRow): Promise<Proposal['progress']> {
  const [run] = status === 'preparing' && stage_run_id ? await getRunProgress(actor, [stage_run_id]) : [];
  return run?.planned_trials ? { trials: run.trials, planned_trials: run.planned_trials } : null;
}

async function conflictsOf(actor: Actor, row: ProposalRow, versions: Sides<SkillVersion> | null): Promise<Conflict[]> {
  if (row.status !== 'stale' || !versions) return [];
  // A file that cannot be read is no version. A rebase says what is wrong with it.
  const checkout = await checkoutOf(WORKSPACE, row).catch(() => null);
  const current = checkout?.snapshot ?? (await findSkillVersion(actor, { name: row.skill, team: row.team }));
  const [sides, texts] = [{ base: versions.baseline, current }, proposedTexts(versions.baseline, versions.candidate)];
  const { conflicts } = mergeFiles(sides, texts);
  // Whole texts are masked, since a few lines out of a private key no longer look like one.
  return conflicts.length === 0 ? [] : mergeFiles(sides, texts, maskSecrets).conflicts;
}

export async function getProposalWithChanges(actor: Actor, id: string): Promise<ProposalWithChanges> {
  await noticeEdits(eq(proposals.id, (await requireProposalRow(actor, id)).id));
  const row = await requireProposalRow(actor, id);
  const [versions, progress] = await Promise.all([loadVersions(actor, row), progressOf(actor, row)]);
  const { edits, evidence, comparison, ...listed } = row;
  // A patch has to be exact to apply, so it is for those who may change the skill. Others get one between masked texts.
  const shown = (skill: SkillSnapshot): SkillSnapshot => (may(actor, 'change', row.team) ? skill : maskedSkill(skill));
  const diff = versions ? skillPatch(shown(versions.baseline), shown(versions.candidate)) : '';
  return {
    proposal: {
      ...toListing(listed),
      diff,
      files: versions ? changedFiles(versions.baseline, versions.candidate).map(({ path }) => path) : [],
      edits: redactJson(edits, maskSecrets),
      evidence,
      comparison,
      source: await sourceOfFix(actor, row),
      conflicts: await conflictsOf(actor, row, versions),
      progress,
    },
    text: versions ? maskSecrets(versions.candidate.text) : undefined,
    scripts: versions
      ? changedTexts(versions.baseline, versions.candidate).flatMap(({ path, is_script }) => (is_script ? path : []))
      : [],
    changes: versions && diffSkills(versions.baseline, versions.candidate),
  };
}

export async function getProposal(actor: Actor, id: string): Promise<Proposal> {
  return (await getProposalWithChanges(actor, id)).proposal;
}
