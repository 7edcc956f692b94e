import { EXIT, note } from '@/cli/output';
import { suiteOf } from '@/cli/reporters/run-junit';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { failingNewPrompts } from '@/core/check/new-prompts';
import type { Comparison } from '@/core/comparisons/comparison';
import { formatCount, formatScore, plural } from '@/core/format/number';
import type { PromptSummary } from '@/core/runs/run';
import { otherFailures, standingOf, tallyAssertions } from '@/core/runs/run-findings';
import { executeSelected, planSelected, type RunSettings } from '@/services/check/run-selected';
import type { SelectedBenchmark } from '@/services/check/select-benchmarks';
import { startDatabase } from '@/services/database';
import { getRun } from '@/services/runs/get-run';
import type { BenchmarkOutcome, FailingPrompt } from './check-report';
import { withProgress } from './follow-runs';
import { type Gate, gateOf } from './gate';
import { loadRunResult, type RunResult } from './run-result';

interface Judged {
  gate: Gate;
  /** Of the run that set the gate. */
  result: RunResult;
  comparison: Comparison | null;
  failing: PromptSummary[];
}

function failureOf({ id, text }: PromptSummary, { trials }: RunResult): FailingPrompt {
  const own = trials.get(id) ?? [];
  const failed = tallyAssertions(own).find(({ failure }) => failure);
  const saw = failed?.failure?.actual;
  return { id, text, cause: failed ? `${failed.label}${saw ? ` (saw ${saw})` : ''}` : (otherFailures(own)[0] ?? null) };
}

/** One agent or model against its baseline: the verdict, then the prompts that the verdict leaves out or leaves open. */
function judgeCompared(result: RunResult, gate: Gate, comparison: Comparison | null, added: Set<string>): Judged {
  const { run } = result;
  const withChange = (...changes: string[]): PromptSummary[] => {
    const ids = new Set(comparison?.prompts.flatMap(({ id, change }) => (changes.includes(change) ? id : [])));
    return run.prompts.filter(({ id }) => ids.has(id));
  };
  const judged = { result, comparison, gate };
  const failingNew = failingNewPrompts(run, added);
  if (gate.code !== EXIT.fine) return { ...judged, failing: [...withChange('broken', 'newly_failing'), ...failingNew] };
  if (failingNew.length > 0) {
    const reason = `${formatCount(failingNew.length)} of ${plural(added.size, 'new prompt')} failed the benchmark's thresholds.`;
    return { ...judged, gate: { code: EXIT.checkFailed, reason }, failing: failingNew };
  }
  const [open, stop] = [withChange('newly_failing'), comparison?.confirmation.stop];
  if (open.length === 0 || !stop) return { ...judged, failing: open };
  const reason = `${plural(open.length, 'newly failing prompt')} could not be tried again. ${stop.message}`;
  return { ...judged, gate: { code: EXIT.couldNotRun, reason }, failing: open };
}

async function judge(result: RunResult, { action, new_prompts }: SelectedBenchmark): Promise<Judged> {
  const gate = gateOf(result, action === 'compare');
  if (action !== 'compare') {
    const shown = gate.sibling ? await loadRunResult(gate.sibling.id) : result;
    const failing = gate.code === EXIT.fine ? [] : shown.run.prompts.filter(({ passed }) => passed === false);
    const { prompts_passed, prompts, score } = result.run;
    const passing = `${formatCount(prompts_passed)} of ${plural(prompts.length, 'prompt')} passed, with a score of ${formatScore(score)}.`;
    return {
      result: shown,
      comparison: null,
      failing,
      gate: gate.code === EXIT.fine ? { ...gate, reason: passing } : gate,
    };
  }
  const added = new Set(new_prompts);
  const fine: Gate = { code: EXIT.fine, reason: '' };
  const all = [judgeCompared(result, gate.sibling ? fine : gate, result.comparison, added)];
  for (const { run, must_pass, comparison } of result.setups) {
    const setsGate = run === gate.sibling;
    const own = judgeCompared(
      await loadRunResult(run.id, comparison),
      setsGate ? gate : fine,
      comparison,
      must_pass ? added : new Set(),
    );
    all.push(setsGate ? own : { ...own, gate: { ...own.gate, reason: `On ${run.variant}: ${own.gate.reason}` } });
  }
  return all.reduce((worst, one) => (one.gate.code > worst.gate.code ? one : worst));
}

/** Runs one benchmark of a check, and judges it. Throws if it cannot start. */
export async function checkBenchmark(selected: SelectedBenchmark, settings: RunSettings): Promise<BenchmarkOutcome> {
  await startDatabase();
  const group = await planSelected(LOCAL_ACTOR, selected, settings);
  for (const warning of group.warnings ?? []) note(`Warning: ${warning}`);
  const known = await withProgress(group, executeSelected(LOCAL_ACTOR, group, settings));
  const main = await loadRunResult(group.main.id, known);
  const { gate, result, comparison, failing } = await judge(main, selected);
  const baselines = await Promise.all(
    group.runs.flatMap(({ id, purpose }) => (purpose === 'baseline' ? getRun(LOCAL_ACTOR, id) : [])),
  );
  // The run's own message names only the part of the budget that was left for it.
  const { refusal } = settings.budget;
  const stillFailing = gate.code === EXIT.fine && !main.run.passed ? ` The run is ${standingOf(main.run)}.` : '';
  const summary = gate.code === EXIT.couldNotRun && refusal ? refusal : gate.reason + stillFailing;
  return {
    code: gate.code,
    summary,
    verdict: gate.code === EXIT.couldNotRun ? null : (comparison?.verdict ?? null),
    run_id: result.run.id,
    score: result.run.score,
    replayed_calls: [main.run, ...main.siblings, ...baselines].reduce((total, run) => total + run.replayed_calls, 0),
    failing_prompts: failing.map((prompt) => failureOf(prompt, result)),
    suite: suiteOf(result, { ...gate, reason: summary }),
  };
}
