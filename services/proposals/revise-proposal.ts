import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { checkText } from '@/core/improvement/check-candidate';
import { applyEdits } from '@/core/improvement/edits';
import { editsFromText } from '@/core/improvement/edits-from-text';
import { withPlainNewlines } from '@/core/improvement/plain-words';
import type { SkillVersion } from '@/core/skills/skill';
import { withSkillText } from '@/core/skills/snapshot';
import { storableJson } from '@/core/text';
import type { ProposalRow } from '@/db/schema/proposals';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { recordSkillVersion } from '@/services/skills/record-version';
import { currentVersion } from './checkout';
import { insertProposal } from './create-proposal';
import { retireProposal } from './decide-proposal';
import { requireProposalRow } from './proposal-rows';

/** A proposal's edits on the skill as it is now, for a reviewer to go on from. */
export interface Draft {
  text: string;
  /** The version that the text stands on. */
  base_version: number;
  /** False if the edits no longer fit, which leaves the current text as it is. */
  applied: boolean;
}

export async function draftOf(actor: Actor, id: string): Promise<Draft> {
  const row = await requireProposalRow(actor, id, 'change');
  const { text, version } = await currentVersion(actor, row);
  const result = applyEdits(text, row.edits);
  const applied = 'text' in result;
  return { text: applied ? result.text : withPlainNewlines(text), base_version: version as number, applied };
}

type WrittenEdit = Pick<
  ProposalRow,
  'base_version' | 'base_version_id' | 'candidate_version_id' | 'edits' | 'created_by'
>;

/** Checks a text that no proposer wrote, stores it as a candidate, and gives a proposal's columns for it. */
export async function writtenEdit(actor: Actor, runId: string, base: SkillVersion, text: string): Promise<WrittenEdit> {
  const { benchmark } = await loadSpec(await requireRunRow(actor, runId));
  const change = { before: withPlainNewlines(base.text), after: withPlainNewlines(text) };
  const snapshot = withSkillText(base, text);
  const refusal = checkText(change, benchmark.prompts);
  if (refusal !== null) throw new SkillgaugeError('invalid', refusal);
  const candidate = await recordSkillVersion(actor, snapshot, { team: base.team, candidate: true });
  return {
    base_version: base.version as number,
    base_version_id: base.id,
    candidate_version_id: candidate.id,
    edits: storableJson(editsFromText(change)),
    created_by: actor.name,
  };
}

async function createSuccessor(
  actor: Actor,
  parent: ProposalRow,
  base: SkillVersion,
  text: string,
  origin: ProposalRow['origin'],
): Promise<ProposalRow> {
  const { team, skill, run_id, objective, model, proposer_model, rationale, evidence, max_cost_usd } = parent;
  const successor = await insertProposal(actor, {
    ...{ team, skill, run_id, objective, model, proposer_model, rationale, evidence, max_cost_usd },
    ...(await writtenEdit(actor, run_id, base, text)),
    origin: parent.origin === 'routing' ? parent.origin : origin,
    parent_id: parent.id,
  });
  // One that could still be approved stays, in case its successor does worse.
  if (parent.base_version_id !== base.id) await retireProposal(actor, parent.id);
  return successor;
}

/** A new proposal with a reviewer's own text, yet to be tested. `base_version` is that of the draft they began with. */
export async function editProposal(
  actor: Actor,
  id: string,
  { text, base_version }: Omit<Draft, 'applied'>,
): Promise<ProposalRow> {
  const parent = await requireProposalRow(actor, id, 'change');
  const base = await currentVersion(actor, parent);
  if (base.version !== base_version) {
    throw new SkillgaugeError(
      'conflict',
      `The skill became v${base.version} while you were editing. Copy your text, and open the editor again.`,
    );
  }
  return createSuccessor(actor, parent, base, text, 'edited');
}

/** A new proposal with a stale one's edits on the current version, yet to be tested. */
export async function rebaseProposal(actor: Actor, id: string): Promise<ProposalRow> {
  const base = await currentVersion(actor, await requireProposalRow(actor, id, 'change'));
  const parent = await requireProposalRow(actor, id);
  if (parent.status !== 'stale')
    throw new SkillgaugeError('conflict', `This proposal is ${parent.status}. Only a stale one can be rebased.`);
  const result = applyEdits(base.text, parent.edits);
  if ('refusal' in result) {
    throw new SkillgaugeError(
      'conflict',
      `The edit no longer fits v${base.version}. ${result.refusal} Edit it, or ask for a new fix.`,
    );
  }
  return createSuccessor(actor, parent, base, result.text, parent.origin === 'edited' ? 'edited' : 'rebased');
}
