import pc from 'picocolors';
import { nextCommand } from '@/cli/next-command';
import { safeText } from '@/cli/output';
import type { RunResult } from '@/cli/running/run-result';
import { table } from '@/cli/table';
import { formatCount, formatRatio, formatScore, plural } from '@/core/format/number';
import { agentName } from '@/core/runs/agent-name';
import type { PromptSummary, Run } from '@/core/runs/run';
import { type AssertionTally, cutEvidence, otherFailures, standingOf, tallyAssertions } from '@/core/runs/run-findings';
import type { TrialResult } from '@/core/runs/trial-result';
import { excerpt } from '@/core/text';
import { describeComparison } from './comparison';
import { modelLabel, runFigures, siblingTables, tokensOf } from './run-figures';

/** In a longer benchmark, the prompts that went well would bury those that did not. */
const MOST_SHOWN_IN_FULL = 50;

const line = (text: unknown, length: number = 300): string => safeText(excerpt(String(text), length));

function setupLine(run: Run): string {
  const skills = run.skills.map(({ name, version }) => (version === null ? name : `${name} v${version}`)).join(', ');
  const trials = (run.planned_trials ?? 0) / run.prompts.length;
  const agent = agentName(run);
  const facts = [
    ...(agent ? [`Agent: ${agent}`] : []),
    `Model: ${modelLabel(run)}`,
    `Prompts: ${formatCount(run.prompts.length)}`,
    `Skills: ${run.skills.length}${skills && ` (${skills})`}`,
    ...(trials > 1 ? [`Trials: ${trials} each`] : []),
  ];
  return safeText(facts.join(' | '));
}

/** A test runner says most at the end of its output. */
const OUTPUT_LINES = 8;

function assertionLines({ label, passed, trials, failure }: AssertionTally): string[] {
  if (failure === null) return [`  ${pc.green('✓')} ${line(label)}`];
  const share = trials > 1 ? pc.dim(` (failed in ${trials - passed} of ${trials} trials)`) : '';
  const evidence = (['expected', 'actual'] as const).filter((key) => failure[key] !== undefined);
  const [ending, ...output] = failure.type === 'command' ? (failure.actual ?? '').split('\n') : [];
  const shown = { ...failure, ...(ending && { actual: ending }) };
  return [
    `  ${pc.red('✗')} ${line(label)}${share}`,
    ...evidence.map((key) => `      ${pc.dim(`${key}:`.padEnd(9))} ${line(shown[key])}`),
    ...output
      .filter((text) => text.trim())
      .slice(-OUTPUT_LINES)
      .map((text) => `        ${line(text)}`),
  ];
}

function promptLines(prompt: PromptSummary, place: string, trials: TrialResult[]): string[] {
  const scored = prompt.trials - prompt.trials_errored;
  const figures = [
    `Score: ${formatRatio(prompt.score)}`,
    `Assertions: ${prompt.assertions_passed} passed, ${prompt.assertions_failed} failed`,
    ...(scored > 1 ? [`Trials: ${prompt.trials_passed} of ${scored} passed`] : []),
    `Tokens: ${tokensOf(prompt)}`,
  ];
  return [
    '',
    `${pc.dim(place)} ${pc.bold(`"${line(prompt.text || prompt.id, 110)}"`)}`,
    ...tallyAssertions(trials).flatMap(assertionLines),
    ...[...otherFailures(trials).slice(0, 3), cutEvidence(trials) ?? []]
      .flat()
      .map((failure) => `  ${pc.yellow('!')} ${line(failure)}`),
    pc.dim(`  ${scored > 0 ? figures.join(' / ') : 'Not scored'}`),
  ];
}

function promptSection({ run, trials }: RunResult, verbose: boolean): string[] {
  const everything = verbose || run.prompts.length <= MOST_SHOWN_IN_FULL;
  const lines: string[] = [];
  const left = { passing: 0, unrun: 0 };
  for (const [index, prompt] of run.prompts.entries()) {
    const own = trials.get(prompt.id) ?? [];
    if (prompt.trials === 0) left.unrun++;
    else if (!everything && prompt.trials_passed === prompt.trials && !cutEvidence(own)) left.passing++;
    else lines.push(...promptLines(prompt, `[${index + 1}/${run.prompts.length}]`, own));
  }
  if (left.passing > 0)
    lines.push('', `${plural(left.passing, 'prompt')} passed in every trial; --verbose shows them.`);
  if (left.unrun > 0) lines.push('', `${plural(left.unrun, 'prompt has', 'prompts have')} not run.`);
  return lines;
}

export function describeRun(result: RunResult, verbose: boolean = false): string {
  const { run, siblings, setups, comparison, url } = result;
  const paint = run.passed ? pc.green : run.status === 'complete' ? pc.red : pc.yellow;
  const resumable = run.origin === 'executed' && (run.status === 'incomplete' || run.status === 'cancelled');
  const raise = run.stop_reason === 'budget' ? ' --budget USD' : '';
  return [
    setupLine(run),
    ...promptSection(result, verbose),
    '',
    pc.bold(`Run score: ${formatScore(run.score)} — ${paint(safeText(standingOf(run)))}`),
    ...runFigures(run).map(([label, text]) => `${label}: ${text}`),
    ...siblingTables(run, siblings).flatMap(({ headings, rows, conclusion }) => [
      '',
      table(headings, rows),
      ...(conclusion ? [conclusion] : []),
    ]),
    ...(comparison?.prompts.length ? ['', pc.bold('Against the baseline'), describeComparison(comparison)] : []),
    ...setups.flatMap(({ run: { variant }, comparison: own }) =>
      own ? ['', pc.bold(`Against the baseline, on ${line(variant)}`), describeComparison(own)] : [],
    ),
    '',
    pc.dim(safeText(`Run ${run.name}: ${url}`)),
    ...(resumable ? [`To finish it: ${nextCommand(`run --resume ${run.id}${raise}`)}`] : []),
  ].join('\n');
}
