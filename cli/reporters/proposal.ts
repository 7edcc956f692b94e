import pc from 'picocolors';
import { nextCommand } from '@/cli/next-command';
import { type OptionalText, paragraphs, safeText } from '@/cli/output';
import { evidenceOf } from '@/core/comparisons/wording';
import { formatCount, formatScore } from '@/core/format/number';
import { isSimulatedModel } from '@/core/models/simulated';
import type { Effect, Figures, FixSource, MomentResult, Proposal } from '@/core/proposals/proposal';
import { describeRecurrence, RECURRENCE_LABELS } from '@/core/proposals/recurrence';
import {
  describeConflicts,
  describeEffect,
  describeHeldOut,
  describeMomentTest,
  describeSource,
  describeSpend,
  passedOf,
  statusWord,
} from '@/core/proposals/wording';
import type { SkillDiff } from '@/core/skills/skill-diff';
import { excerpt } from '@/core/text';
import { describeSkillDiff } from './skills';

const MOST_PROMPTS = 10;

function effectSummary(proposal: Proposal, effect: Effect): OptionalText[] {
  return [
    pc.bold(describeEffect(effect, proposal.held_out)),
    proposal.comparison && evidenceOf(proposal.comparison),
    describeHeldOut(proposal),
    ...describeMomentTest(proposal),
    isSimulatedModel(proposal.model) && 'The model is simulated, so this says nothing about a real one.',
  ];
}

function effectFigures({ baseline, candidate, prompts, changed }: Effect): OptionalText[] {
  const move = (show: (figures: Figures) => string): string => `${show(baseline)} → ${show(candidate)}`;
  return [
    `Score           ${move(({ score }) => formatScore(score))}`,
    `Prompts passed  ${move(({ prompts_passed }) => formatCount(prompts_passed))} of ${prompts}`,
    `Tokens          ${move(({ tokens }) => formatCount(tokens))}`,
    ...changed.slice(0, MOST_PROMPTS).map(({ change, text, held_out }) => {
      return `  ${change.replace('_', ' ').padEnd(14)}${safeText(excerpt(text, 80))}${held_out ? ' (held out)' : ''}`;
    }),
    changed.length > MOST_PROMPTS && `  and ${formatCount(changed.length - MOST_PROMPTS)} more`,
  ];
}

function momentLines(results: MomentResult[], source: FixSource | null): string[] {
  return results.map((result) => {
    const step = source?.moments.find(({ id }) => id === result.id)?.step ?? '';
    const counts = `${passedOf([result], 'baseline')} → ${passedOf([result], 'candidate')}`;
    const kind = `${result.failing ? 'went wrong' : 'went well'}${result.held_out ? ', held out' : ''}`;
    return `${counts}  ${kind.padEnd(22)}${safeText(excerpt(step, 80))}`;
  });
}

function nextStep({ id, status, diff, conflicts }: Proposal): OptionalText {
  const outdated = 'The skill has changed since.';
  if (conflicts.length > 0) return `${outdated} To settle the conflicts, choose "Edit and test" on that page.`;
  if (status === 'failed' && diff !== '')
    return `To test the same edit again: ${nextCommand(`proposals retest ${id}`)}`;
  if (status === 'stale') return `${outdated} To test it again: ${nextCommand(`proposals rebase ${id}`)}`;
  return status === 'pending' && `To decide: ${nextCommand(`approve ${id}`)}, or ${nextCommand(`reject ${id}`)}`;
}

export function describeProposal(proposal: Proposal, changes: SkillDiff | null, url: string): string {
  const { skill, base_version, origin, reason, rationale, effect, flags, conflicts, source } = proposal;
  const status = statusWord(proposal) + (origin === 'edited' ? ' (edited)' : '');
  return paragraphs([
    [
      pc.bold(`Proposal for ${safeText(skill)} v${base_version}: ${status}`),
      source && safeText(`It is for ${describeSource(source)}.`),
      reason && safeText(reason),
    ],
    [source?.recurrence && `${RECURRENCE_LABELS[source.recurrence.state]}. ${describeRecurrence(source.recurrence)}`],
    ...(effect
      ? [effectSummary(proposal, effect), effect.moments ? momentLines(effect.moments, source) : effectFigures(effect)]
      : []),
    [rationale && safeText(rationale)],
    [changes && describeSkillDiff(changes)],
    [conflicts.length > 0 && safeText(describeConflicts(conflicts))],
    flags.map(({ message }) => pc.yellow(`Check: ${safeText(message)}`)),
    [pc.dim(`It cost ${describeSpend(proposal)}. ${url}`), nextStep(proposal)],
  ]);
}

export function describeApproval({
  id,
  skill,
  approved_version,
  written_path,
  files,
  branch,
  commit,
}: Proposal): string {
  if (branch) {
    const made = `Committed ${commit?.slice(0, 8)} to the new branch ${branch}. Your work tree is unchanged: push or merge the branch.`;
    return safeText(`Approved as v${approved_version} of ${skill}. ${made}`);
  }
  const where = written_path
    ? `Wrote ${files.length > 1 ? `${files.join(', ')} in ` : ''}${written_path}.`
    : `Its files are not on this machine. In its folder, apply the output of: ${nextCommand(`proposals show ${id} --patch`)}`;
  return safeText(`Approved: ${skill} is now v${approved_version}. ${where}`);
}
