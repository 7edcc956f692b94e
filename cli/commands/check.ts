import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { workspaceRoot } from '@/adapters/env';
import { shownPath } from '@/adapters/files/shown-path';
import { interruptSignal } from '@/cli/interrupt';
import { addExamples, dollars } from '@/cli/options';
import { EXIT, type ExitCode, note, report, setExitCode } from '@/cli/output';
import { checkJunit, checkMarkdown, describeCheck, unfinishedMarkdown } from '@/cli/reporters/check';
import { type BenchmarkOutcome, type CheckedBenchmark, type CheckReport, failsLint } from '@/cli/running/check-report';
import { prepareFiles } from '@/cli/running/present-run';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { explainError } from '@/core/database-errors';
import { messageOf } from '@/core/errors';
import { NO_MODEL } from '@/core/models/default-model';
import { maskSecrets } from '@/core/secrets/mask';
import { CheckBudget } from '@/services/check/check-budget';
import { confirmRouting } from '@/services/check/confirm-routing';
import { type CheckPlan, planCheck } from '@/services/check/plan-check';
import type { RunSettings } from '@/services/check/run-selected';
import type { SelectedBenchmark } from '@/services/check/select-benchmarks';

interface CheckOptions {
  against?: string;
  budget?: number;
  fresh?: boolean;
  junit?: string;
  markdown?: string;
}

const NO_MODEL_ADVICE =
  'No model is named. Add "model" to skillgauge.yaml, or set a key for OpenAI, Anthropic or Gemini.';

function withoutRun(code: ExitCode, message: string | null): BenchmarkOutcome {
  const summary = message && maskSecrets(message);
  return {
    code,
    summary,
    verdict: null,
    run_id: null,
    score: null,
    replayed_calls: 0,
    failing_prompts: [],
    suite: null,
  };
}

/** Never throws, so that one benchmark cannot hide the results of the rest. */
async function outcomeOf(
  selected: SelectedBenchmark,
  settings: RunSettings,
  progress: string,
): Promise<BenchmarkOutcome> {
  if (selected.action === 'skip') return withoutRun(EXIT.fine, selected.problem);
  const obstacle =
    selected.problem ?? settings.budget.refusal ?? (settings.signal.aborted ? 'It was interrupted.' : null);
  if (obstacle !== null) return withoutRun(EXIT.couldNotRun, obstacle);
  if (selected.source?.benchmark.model === NO_MODEL) return withoutRun(EXIT.couldNotRun, NO_MODEL_ADVICE);
  note(progress);
  try {
    // Loaded only here: a check in which nothing runs needs no database and no model client.
    return await (await import('@/cli/running/check-benchmark')).checkBenchmark(selected, settings);
  } catch (error) {
    return withoutRun(EXIT.couldNotRun, messageOf(explainError(error)));
  }
}

async function carryOut(plan: CheckPlan, options: CheckOptions): Promise<CheckReport> {
  const [budget, signal] = [new CheckBudget(options.budget), interruptSignal()];
  const takeovers = await confirmRouting(LOCAL_ACTOR, plan.routing, budget, signal);
  const settings = { commit: plan.base?.commit, fresh: options.fresh, listed: plan.routing.skills, budget, signal };
  const due = plan.benchmarks.filter(({ action }) => action !== 'skip');
  const benchmarks: CheckedBenchmark[] = [];
  for (const selected of plan.benchmarks) {
    const { action, reason, removed_prompts } = selected;
    const file = shownPath(selected.path);
    const progress = `Running ${file} (${due.indexOf(selected) + 1} of ${due.length})`;
    const outcome = await outcomeOf(selected, settings, progress);
    const ran = outcome.run_id === null ? 'not_run' : action === 'new' ? 'new' : 'ran';
    const status = action === 'skip' ? 'unaffected' : ran;
    benchmarks.push({ file, status, passed: outcome.code === EXIT.fine, reason, removed_prompts, ...outcome });
  }
  const hasErrors = plan.lint.some(failsLint) || takeovers.some(({ severity }) => severity === 'error');
  const own = signal.aborted ? EXIT.couldNotRun : hasErrors ? EXIT.checkFailed : EXIT.fine;
  const code = Math.max(own, ...benchmarks.map((one) => one.code)) as ExitCode;
  return {
    code,
    passed: code === EXIT.fine,
    spent_usd: budget.spent.spent_usd ?? (budget.spent.unpriced_tokens > 0 ? null : 0),
    replayed_calls: benchmarks.reduce((total, one) => total + one.replayed_calls, 0),
    against: plan.base,
    benchmarks,
    removed_benchmarks: plan.removed.map((path) => shownPath(path)),
    skills: plan.skills,
    lint: plan.lint,
    routing: { takeovers, alike: plan.routing.alike },
  };
}

async function check(given: string[], options: CheckOptions): Promise<void> {
  const { junit, markdown } = options;
  await prepareFiles(options);
  const paths = given.map((path) => (existsSync(path) ? resolve(path) : resolve(workspaceRoot(), path)));
  const plan = await planCheck(LOCAL_ACTOR, paths.length > 0 ? paths : [workspaceRoot()], options.against).catch(
    async (error: unknown) => {
      if (markdown) await writeFile(markdown, unfinishedMarkdown(messageOf(error)));
      throw error;
    },
  );
  if (plan.base === null && plan.benchmarks.length > 1)
    note('Every benchmark runs. To run only those that a change can reach, add --against main.');
  const result = await carryOut(plan, options);
  const { code, benchmarks, ...rest } = result;
  report({ ...rest, benchmarks: benchmarks.map(({ code: _code, suite: _suite, ...one }) => one) }, () =>
    describeCheck(result),
  );
  if (junit) await writeFile(junit, checkJunit(result));
  if (markdown) await writeFile(markdown, checkMarkdown(result));
  setExitCode(code);
}

function gitRef(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It cannot be empty.');
  return text.trim();
}

export function define(command: Command): void {
  command
    .argument('[paths...]', 'folders, skills or benchmark files (default: the workspace)')
    .option('--against <git-ref>', 'run only what the changes since this can reach, and compare with it', gitRef)
    .option('--budget <usd>', 'the spending cap for the whole check', dollars)
    .option('--fresh', 'replay no call, and reuse no stored baseline')
    .option('--junit <file>', 'write a JUnit XML report')
    .option('--markdown <file>', 'write a Markdown report')
    .action(check);
  addExamples(command, [
    'check --against main',
    'check skills/catalogue --against HEAD',
    'check --against origin/main --budget 5 --junit report.xml --markdown summary.md',
    'check --budget 20',
  ]);
}
