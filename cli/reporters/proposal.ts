import pc from 'picocolors';
import { nextCommand } from '@/cli/next-command';
import { paragraphs, safeText } from '@/cli/output';
import { evidenceOf } from '@/core/comparisons/wording';
import { formatCount, formatScore } from '@/core/format/number';
import { isSimulatedModel } from '@/core/models/simulated';
import type { Effect, Figures, Proposal } from '@/core/proposals/proposal';
import {
  describeConflicts,
  describeEffect,
  describeHeldOut,
  describeSpend,
  statusWord,
} from '@/core/proposals/wording';
import type { SkillDiff } from '@/core/skills/skill-diff';
import { excerpt } from '@/core/text';
import { describeSkillDiff } from './skills';

const MOST_PROMPTS = 10;

function effectLines(proposal: Proposal, effect: Effect): string[] {
  const move = (show: (figures: Figures) => string): string => `${show(effect.baseline)} → ${show(effect.candidate)}`;
  return [
    pc.bold(describeEffect(effect, proposal.held_out)),
    ...[(proposal.comparison && evidenceOf(proposal.comparison)) ?? []].flat(),
    describeHeldOut(proposal),
    ...(isSimulatedModel(proposal.model) ? ['The model is simulated, so this says nothing about a real one.'] : []),
    '',
    `Score           ${move(({ score }) => formatScore(score))}`,
    `Prompts passed  ${move(({ prompts_passed }) => formatCount(prompts_passed))} of ${effect.prompts}`,
    `Tokens          ${move(({ tokens }) => formatCount(tokens))}`,
    ...effect.changed.slice(0, MOST_PROMPTS).map(({ change, text, held_out }) => {
      return `  ${change.replace('_', ' ').padEnd(14)}${safeText(excerpt(text, 80))}${held_out ? ' (held out)' : ''}`;
    }),
    ...(effect.changed.length > MOST_PROMPTS
      ? [`  and ${formatCount(effect.changed.length - MOST_PROMPTS)} more`]
      : []),
  ];
}

function nextStep({ id, status, diff, conflicts }: Proposal): string[] {
  if (conflicts.length > 0)
    return ['The skill has changed since. To settle the conflicts, choose "Edit and test" on that page.'];
  if (status === 'failed' && diff !== '')
    return [`To test the same edit again: ${nextCommand(`proposals retest ${id}`)}`];
  if (status === 'stale')
    return [`The skill has changed since. To test it again: ${nextCommand(`proposals rebase ${id}`)}`];
  return status === 'pending' ? [`To decide: ${nextCommand(`approve ${id}`)}, or ${nextCommand(`reject ${id}`)}`] : [];
}

export function describeProposal(proposal: Proposal, changes: SkillDiff | null, url: string): string {
  const { skill, base_version, origin, reason, rationale, effect, flags, conflicts } = proposal;
  return paragraphs([
    [
      pc.bold(
        `Proposal for ${safeText(skill)} v${base_version}: ${statusWord(proposal)}${origin === 'edited' ? ' (edited)' : ''}`,
      ),
      ...(reason ? [safeText(reason)] : []),
    ],
    effect ? effectLines(proposal, effect) : [],
    rationale ? [safeText(rationale)] : [],
    changes ? [describeSkillDiff(changes)] : [],
    conflicts.length > 0 ? [safeText(describeConflicts(conflicts))] : [],
    flags.map(({ message }) => pc.yellow(`Check: ${safeText(message)}`)),
    [pc.dim(`It cost ${describeSpend(proposal)}. ${url}`), ...nextStep(proposal)],
  ]);
}

export function describeApproval({ id, skill, approved_version, written_path }: Proposal): string {
  const where = written_path
    ? `Wrote ${written_path}.`
    : `Its files are not on this machine. In its folder, apply the output of: ${nextCommand(`proposals show ${id} --patch`)}`;
  return safeText(`Approved: ${skill} is now v${approved_version}. ${where}`);
}
