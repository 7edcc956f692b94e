import { and, eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { formatUsd } from '@/core/format/money';
import { spendingCap } from '@/core/input-fields';
import { storableLabel } from '@/core/label';
import { parseInput } from '@/core/parse-input';
import { checkTexts } from '@/core/proposals/check-candidate';
import { skillPath } from '@/core/proposals/editable-files';
import { applyEdits } from '@/core/proposals/edits';
import { editsFromTexts } from '@/core/proposals/edits-from-text';
import { changedTexts, fileText, proposedTexts } from '@/core/proposals/file-changes';
import { type FolderMerge, mergeFiles } from '@/core/proposals/merge-texts';
import { describeConflicts } from '@/core/proposals/wording';
import { capUsed } from '@/core/runs/spend';
import type { SkillSnapshot, SkillVersion } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { storableJson, withPlainNewlines } from '@/core/text';
import { db } from '@/db/client';
import { type ProposalRow, proposals } from '@/db/schema/proposals';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { findSkillVersion, getSkillVersion } from '@/services/skills/get-version';
import { recordSkillVersion } from '@/services/skills/record-version';
import { asTested, checkSurroundings, type TestSite } from './check-edit';
import { currentVersion } from './checkout';
import { insertProposal } from './create-proposal';
import { getProposal } from './get-proposal';
import { baseColumns, requireProposalRow } from './proposal-rows';
import { proposerOf } from './steps/ask-proposer';
import { planTest, runFor, type TestPlan } from './test-plan';

export const retestSchema = z.strictObject({
  max_cost_usd: spendingCap
    .optional()
    .describe("For all its calls; by default, the earlier proposal's, unless that ran out"),
});

export type RetestOptions = z.input<typeof retestSchema>;

/** A proposal's change on the skill as it is now, for a reviewer to go on from. */
export interface Draft {
  /** Of SKILL.md. */
  text: string;
  /** The texts of the other files that can be edited, by path. */
  files: Record<string, string>;
  /** The paths of the files that differ from the current version's. */
  changed: string[];
  /** The version that the texts stand on. */
  base_version: number;
  /** How many conflicts are marked in the texts. */
  conflicts: number;
  /** The paths of the files that have them. */
  conflicted: string[];
  /** False if the proposal has no text of its own, which leaves the current one as it is. */
  applied: boolean;
}

/** Of the files that a proposal leaves alone, the editor gets this much, the smallest first. */
const EDITOR_BYTES = 500_000;

/** Null if it has no edits, or ones that never fitted. Those that broke a rule may still be worth fixing. */
async function mergeOnto(actor: Actor, row: ProposalRow, current: SkillVersion): Promise<FolderMerge | null> {
  const base = await getSkillVersion(actor, row.base_version_id);
  const proposed = row.candidate_version_id
    ? proposedTexts(base, await getSkillVersion(actor, row.candidate_version_id))
    : applyEdits(base, row.edits);
  return 'refusal' in proposed || proposed.size === 0 ? null : mergeFiles({ base, current }, proposed);
}

export async function draftOf(actor: Actor, id: string): Promise<Draft> {
  const row = await requireProposalRow(actor, id, 'change');
  const current = await currentVersion(actor, row);
  const merge = await mergeOnto(actor, row, current);
  const texts = new Map(merge?.texts);
  let room = EDITOR_BYTES;
  for (const { path, content } of current.files.toSorted((a, b) => a.content.length - b.content.length)) {
    const text = texts.has(path) || content.length > room ? null : fileText(current, path);
    if (typeof text !== 'string') continue;
    texts.set(path, text);
    room -= content.length;
  }
  const { [SKILL_FILE]: text = withPlainNewlines(current.text), ...files } = Object.fromEntries(texts);
  return {
    text,
    files,
    changed: [...(merge?.texts.keys() ?? [])],
    base_version: current.version as number,
    conflicts: merge?.conflicts.length ?? 0,
    conflicted: [...new Set(merge?.conflicts.map(({ file }) => file))],
    applied: merge !== null,
  };
}

type WrittenEdit = Pick<ProposalRow, 'candidate_version_id' | 'edits' | 'created_by'> & ReturnType<typeof baseColumns>;

/** Checks texts that no proposer wrote, stores them as a candidate, and gives a proposal's columns for it. */
export async function writtenEdit(
  actor: Actor,
  site: TestSite,
  base: SkillVersion,
  texts: ReadonlyMap<string, string>,
  accepted: SkillSnapshot[] = [],
): Promise<WrittenEdit> {
  const next = checkTexts(base, texts, site.benchmark.prompts, [await asTested(site, base), ...accepted]);
  if ('refusal' in next) throw new SkillgaugeError('invalid', next.refusal);
  const refusal = await checkSurroundings(actor, site, base, next);
  if (refusal !== null) throw new SkillgaugeError('invalid', refusal);
  const candidate = await recordSkillVersion(actor, next, { team: base.team, candidate: true });
  return {
    ...baseColumns(base),
    candidate_version_id: candidate.id,
    edits: storableJson(editsFromTexts(changedTexts(base, next))),
    created_by: actor.name,
  };
}

export async function planAgain(actor: Actor, { run_id, skill }: ProposalRow): Promise<TestPlan> {
  return planTest(actor, await requireRunRow(actor, run_id, 'change'), skill);
}

export function ranOutOfCap(row: ProposalRow): boolean {
  const isUnfinished = row.status === 'failed' || row.flags.some(({ kind }) => kind === 'not_scored_on_test');
  return isUnfinished && row.max_cost_usd !== null && capUsed(row) >= row.max_cost_usd;
}

/** The cap that is given, or else the earlier proposal's or the benchmark's. One that has run out would only do so again. */
function capAfter(parent: ProposalRow, { benchmark }: TestPlan, options: RetestOptions): number | undefined {
  const { max_cost_usd } = parseInput(retestSchema, options);
  if (max_cost_usd !== undefined || !ranOutOfCap(parent))
    return max_cost_usd ?? parent.max_cost_usd ?? benchmark.max_cost_usd;
  throw new SkillgaugeError(
    'invalid',
    `Its spending cap of ${formatUsd(parent.max_cost_usd)} ran out. Give a higher one, with --budget or "max_cost_usd".`,
  );
}

async function createSuccessor(
  actor: Actor,
  parent: ProposalRow,
  { base, texts, origin }: { base: SkillVersion; texts: FolderMerge['texts']; origin: ProposalRow['origin'] },
  options: RetestOptions,
): Promise<ProposalRow> {
  const { objective, proposer_model, rationale, evidence } = parent;
  const plan = await planAgain(actor, parent);
  // What the earlier edit was allowed to bring back from an older version, this one may keep.
  const earlier = parent.candidate_version_id && (await getSkillVersion(actor, parent.candidate_version_id));
  const accepted = earlier ? [await asTested(plan, earlier)] : [];
  return insertProposal(actor, {
    ...{ objective, proposer_model, rationale, evidence },
    max_cost_usd: capAfter(parent, plan, options),
    ...(await writtenEdit(actor, plan, base, texts, accepted)),
    run_id: (await runFor(actor, plan)).id,
    model: storableLabel(plan.benchmark.model),
    origin: parent.origin === 'routing' ? parent.origin : origin,
    parent_id: parent.id,
  });
}

const editedSchema = z.object({
  text: z.string(),
  files: z.record(z.string(), z.string()).default({}),
  base_version: z.number().int(),
});

export type EditedTexts = z.input<typeof editedSchema>;

/**
 * A new proposal with a reviewer's own texts, yet to be tested. `base_version` is that of the draft they began with, and a
 * file that is not given stays as that version has it. A new file that is left empty is not added.
 */
export async function editProposal(
  actor: Actor,
  id: string,
  edited: EditedTexts,
  options: RetestOptions = {},
): Promise<ProposalRow> {
  const parent = await requireProposalRow(actor, id, 'change');
  const base = await currentVersion(actor, parent);
  const { text, files, base_version } = parseInput(editedSchema, edited);
  const began = await findSkillVersion(actor, { name: base.name, team: base.team, version: base_version });
  const changed = Object.entries({ ...files, [SKILL_FILE]: text })
    .map(([path, each]): [string, string] => [skillPath(path), withPlainNewlines(each)])
    .filter(([path, each]) => each !== (fileText(began, path) ?? ''));
  const merge = mergeFiles({ base: began, current: base }, changed);
  if (merge.conflicts.length > 0) {
    throw new SkillgaugeError(
      'conflict',
      `The skill became v${base.version} while you were editing, and the same lines changed. Copy your text, and open the editor again.`,
    );
  }
  return createSuccessor(actor, parent, { base, texts: merge.texts, origin: 'edited' }, options);
}

/** A new proposal with the same change on the skill and the benchmark as they are now, yet to be tested. */
export async function retestProposal(actor: Actor, id: string, options: RetestOptions = {}): Promise<ProposalRow> {
  const parent = await requireProposalRow(actor, id, 'change');
  const refuse = (message: string): SkillgaugeError => new SkillgaugeError('conflict', message);
  if (['preparing', 'approved', 'rejected'].includes(parent.status))
    throw refuse(`This proposal is ${parent.status}, so it cannot be tested again.`);
  const base = await currentVersion(actor, parent);
  const merge = parent.candidate_version_id && (await mergeOnto(actor, parent, base));
  if (!merge) throw refuse('This proposal has no edit to test. Ask for a new fix.');
  if (merge.conflicts.length > 0) {
    const { conflicts } = await getProposal(actor, id);
    const lead = `The edit conflicts with v${base.version}. Choose "Edit and test" on its page to settle that, or ask for a new fix.`;
    throw refuse(`${lead}\n\n${describeConflicts(conflicts)}`.trim());
  }
  if ([...merge.texts].every(([path, text]) => text.trim() === fileText(base, path)?.trim()))
    throw refuse(`v${base.version} has this edit already.`);
  if ((await db().$count(proposals, and(eq(proposals.parent_id, id), eq(proposals.status, 'preparing')))) > 0)
    throw refuse('A proposal made from this one is being tested. Wait for it, or cancel it.');
  const origin = base.id === parent.base_version_id || parent.origin === 'edited' ? parent.origin : 'rebased';
  return createSuccessor(actor, parent, { base, texts: merge.texts, origin }, options);
}

/** The same for a stale proposal, which stays open until its successor has won its test. */
export async function rebaseProposal(actor: Actor, id: string, options: RetestOptions = {}): Promise<ProposalRow> {
  await currentVersion(actor, await requireProposalRow(actor, id, 'change'));
  const { status } = await requireProposalRow(actor, id);
  if (status === 'stale') return retestProposal(actor, id, options);
  throw new SkillgaugeError('conflict', `This proposal is ${status}. Only a stale one can be rebased.`);
}

/** The model that wrote a proposal, if it was chosen by hand, or else the one that the benchmark names now. */
export async function proposerAfter(actor: Actor, parent: ProposalRow, { benchmark }: TestPlan): Promise<string> {
  const usual = proposerOf((await loadSpec(await requireRunRow(actor, parent.run_id))).benchmark);
  return ['', usual].includes(parent.proposer_model) ? proposerOf(benchmark) : parent.proposer_model;
}

/** A new proposal with the same aim, yet to be written, on the skill and the benchmark as they are now. */
export async function askAgain(actor: Actor, id: string, options: RetestOptions = {}): Promise<ProposalRow> {
  const parent = await requireProposalRow(actor, id, 'change');
  const [plan, base] = [await planAgain(actor, parent), await currentVersion(actor, parent)];
  return insertProposal(actor, {
    ...baseColumns(base),
    ...{ objective: parent.objective, origin: 'model', created_by: actor.name },
    max_cost_usd: capAfter(parent, plan, options),
    run_id: (await runFor(actor, plan)).id,
    model: storableLabel(plan.benchmark.model),
    proposer_model: storableLabel(await proposerAfter(actor, parent, plan)),
  });
}
