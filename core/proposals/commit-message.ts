import { evidenceOf } from '@/core/comparisons/wording';
import { formatCount } from '@/core/format/number';
import { isSimulatedModel } from '@/core/models/simulated';
import { maskSecrets } from '@/core/secrets/mask';
import { excerpt } from '@/core/text';
import type { Proposal, ProposalListing } from './proposal';
import { describeEffect, describeHeldOut, describeMomentTest } from './wording';

const WIDTH = 72;
const MOST_PROMPTS = 10;

export function branchName({ id, skill }: Pick<ProposalListing, 'id' | 'skill'>): string {
  const name = skill
    .replace(/[^\p{L}\p{N}_]+/gu, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 60)
    .toWellFormed();
  return `skillgauge/${name || 'skill'}-${id.slice(0, 8)}`;
}

/** The line by which a commit names its proposal. */
export function proposalTrailer(id: string): string {
  return `Skillgauge-Proposal: ${id}`;
}

/** One paragraph, so that a model's text can pass for no other part of the message. */
function wrapped(text: string, indent: string = ''): string {
  const line = excerpt(text.replace(/[\p{Cc}\p{Cf}]/gu, ' '), 2000).replace(/ {2,}/g, ' ');
  return line.replace(new RegExp(`(.{1,${WIDTH}}|\\S+)(?: |$)`, 'gu'), `$1\n${indent}`).trimEnd();
}

/** Why the edit was made and what it measured. Prompts are quoted only if asked for, since those of captures are users' words. */
export function commitMessage(
  proposal: ProposalListing & Pick<Proposal, 'comparison'>,
  { approved_by, quotes_prompts }: { approved_by: string; quotes_prompts: boolean },
): string {
  const { id, skill, objective, origin, rationale, effect, comparison, flags, model, proposer_model } = proposal;
  const name = excerpt(skill, 60);
  const item = (text: string): string => wrapped(`- ${text}`, '  ');
  const changed = (quotes_prompts && effect?.changed) || [];
  const measured = effect && [
    describeEffect(effect, proposal.held_out),
    effect.moments
      ? `The model was ${model}.`
      : `Prompts passed: ${formatCount(effect.baseline.prompts_passed)} before and ${formatCount(effect.candidate.prompts_passed)} after, on ${model}.`,
    comparison && evidenceOf(comparison),
    describeHeldOut(proposal),
    ...describeMomentTest(proposal),
    isSimulatedModel(model) && 'The model is simulated, so this says nothing about a real one.',
  ];
  const author = [proposer_model, origin === 'edited' && 'edited by a reviewer'].filter(Boolean).join(', then ');
  const paragraphs = [
    wrapped(objective === 'tokens' ? `Spend fewer tokens in the ${name} skill` : `Fix the ${name} skill`).replaceAll(
      '\n',
      ' ',
    ),
    wrapped(rationale),
    wrapped(measured ? measured.filter(Boolean).join(' ') : 'Its effect was not measured.'),
    changed
      .slice(0, MOST_PROMPTS)
      .map(({ change, text, held_out }) =>
        item(`${change.replace('_', ' ')}${held_out ? ', held out' : ''}: ${excerpt(text, 120)}`),
      )
      .join('\n'),
    flags.length > 0 && ['Flagged for review:', ...flags.map(({ message }) => item(message))].join('\n'),
    [proposalTrailer(id), author && `Written-by: ${excerpt(author, 200)}`, `Approved-by: ${excerpt(approved_by, 200)}`]
      .filter(Boolean)
      .join('\n'),
  ];
  return `${maskSecrets(paragraphs.filter(Boolean).join('\n\n'))}\n`;
}
