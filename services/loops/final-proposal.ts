import { compareTrials } from '@/core/comparisons/compare-trials';
import { storableLabel } from '@/core/label';
import { assertionGain } from '@/core/proposals/accept';
import { editsFromTexts } from '@/core/proposals/edits-from-text';
import type { Step } from '@/core/proposals/effect';
import { changedTexts } from '@/core/proposals/file-changes';
import type { Flag } from '@/core/proposals/proposal';
import { idsOf, trialsOn } from '@/core/proposals/splits';
import { RunStop } from '@/core/runs/run-stop';
import { bothSides } from '@/core/runs/sides';
import { storableJson } from '@/core/text';
import type { proposals } from '@/db/schema/proposals';
import { baseColumns } from '@/services/proposals/proposal-rows';
import { proposerOf } from '@/services/proposals/steps/ask-proposer';
import { conclude } from '@/services/proposals/steps/conclude';
import { scoreOnTest, type TestProgress, validateCandidate } from '@/services/proposals/steps/test-candidate';
import { type LoopContext, testAt } from './loop-context';
import type { Search } from './search';

type NewProposal = typeof proposals.$inferInsert;

const CUT_SHORT: Flag = {
  kind: 'not_scored_on_test',
  message:
    'The loop stopped before its final test. The edit was picked on these prompts, so the figures may be too good. Test it again for a fair figure.',
};

/** A leader was measured against the one before it, and its proposal replaces the version that the loop began with. */
function againstBase({ base }: Search, progress: TestProgress): TestProgress {
  const steps = progress.steps.map((step): Step => {
    const trials = { ...step.trials, baseline: trialsOn(idsOf(step.comparison.prompts), base.trials) };
    return { ...step, trials, comparison: compareTrials(trials) };
  });
  const gain = steps.some((step) => assertionGain(step) > 0) ? 'score' : 'tokens';
  return {
    steps,
    discard: null,
    gain,
    gained_held_out: steps.some((step) => step.held_out && assertionGain(step) > 0),
  };
}

async function proposalOf(context: LoopContext, search: Search): Promise<NewProposal | null> {
  const { base, leader, history } = search;
  if (leader.progress === null) return null;
  const kept = history.filter(({ status }) => status === 'kept');
  for (const kind of kept.flatMap(({ refused }) => refused)) context.policy.refused.add(kind);
  const versions = { baseline: base.version, candidate: leader.version };
  const contenders = {
    ...bothSides((side) => ({ version: versions[side], reviewed: side === 'baseline' })),
    baseline_trials: base.trials,
  };

  const picked = kept.length > 1 ? againstBase(search, leader.progress) : leader.progress;
  context.budget.reserve(0);
  // With no prompts to spare, edits of several rounds are at least measured together.
  const retest = kept.length > 1 && context.splits.test.length === 0;
  const tested = await (retest
    ? validateCandidate(context, contenders, new Set())
    : scoreOnTest(context, contenders, picked)
  ).catch((error: unknown) => {
    if (error instanceof RunStop && (error.reason === 'budget' || error.reason === 'cancelled')) return null;
    throw error;
  });
  const progress = tested ?? { ...picked, steps: picked.steps.toSorted((a, b) => +a.held_out - +b.held_out) };

  const evidence = [
    ...new Map(kept.flatMap((each) => each.evidence).map((shown) => [shown.capture_id, shown])).values(),
  ];
  const conclusion = await conclude(context, versions, progress, evidence);
  return storableJson({
    ...conclusion,
    ...context.budget.spent(),
    held_out: tested !== null && conclusion.held_out,
    max_cost_usd: context.task.row.max_cost_usd,
    flags: tested ? conclusion.flags : [CUT_SHORT, ...conclusion.flags],
    ...baseColumns(base.version),
    run_id: context.run.id,
    candidate_version_id: leader.version.id,
    origin: 'model',
    objective: progress.gain ?? 'score',
    stage: null,
    model: storableLabel(context.benchmark.model),
    proposer_model: storableLabel(proposerOf(context.benchmark)),
    rationale: kept.map(({ rationale }) => rationale).join('\n\n'),
    edits: editsFromTexts(changedTexts(base.version, leader.version)),
    evidence,
    created_by: context.task.row.created_by,
  });
}

/** Scores the leader on the test split, once, and makes one proposal of all the kept edits. Null if none was kept. */
export function finalProposal(context: LoopContext, search: Search): Promise<NewProposal | null> {
  return testAt(context, 'final', search.permitted, (own) => proposalOf(own, search));
}
