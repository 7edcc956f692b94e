import pc from 'picocolors';
import { nextCommand } from '@/cli/next-command';
import { EXIT, type ExitCode, joinNonEmpty, type OptionalText, oneLine, paragraphs } from '@/cli/output';
import {
  type AssertionComparison,
  type Comparison,
  isRegression,
  type PromptChange,
  type PromptComparison,
  type Verdict,
} from '@/core/comparisons/comparison';
import { remarks } from '@/core/comparisons/remarks';
import { CHANGE_NAMES, formatP, scoreTestOf, shownEfficiency } from '@/core/comparisons/wording';
import { formatUsd } from '@/core/format/money';
import { formatCount, formatDelta, formatPercentDelta, formatScore } from '@/core/format/number';
import type { PassCount } from '@/core/runs/pass-count';
import type { Sides } from '@/core/runs/sides';
import { excerpt } from '@/core/text';
import { markdownTable, quoted } from './markdown';

/** The rest are in the JSON and on the dashboard. */
const MOST_PROMPTS = 20;
const MOST_ASSERTIONS = 3;

function arrow<T>({ baseline, candidate }: Sides<T>, show: (side: T) => string): string {
  return `${show(baseline)} → ${show(candidate)}`;
}

function inBrackets(...parts: OptionalText[]): string {
  const text = joinNonEmpty(parts, '; ');
  return text && ` (${text})`;
}

const passes = (tally: PassCount | null): string => (tally ? `${tally.passed}/${tally.trials}` : 'none');

/** Labelled figures, over the shared prompts. Tokens and cost are for one trial of each. */
function figureRows(comparison: Comparison): Array<[label: string, value: string]> {
  const { totals, growth_p, cost_delta_pct, billed_delta_pct, token_delta_pct } = comparison;
  const efficiency = shownEfficiency(comparison);
  if (comparison.prompts.length === 0) return [];
  const test = scoreTestOf(comparison);
  const score = inBrackets(
    formatDelta(comparison.score_delta),
    test && `95% interval ${test.interval.map(formatDelta).join(' to ')}`,
    test && formatP(test.p),
    comparison.timing_only && 'from tool durations alone',
  );
  const growth = (delta: number | null, basis: Comparison['growth_basis']): string =>
    inBrackets(
      delta !== null && formatPercentDelta(delta),
      basis === comparison.growth_basis && delta !== 0 && growth_p !== null && formatP(growth_p),
      comparison.usage_estimated && 'with estimated usage',
    );
  const rows: Array<[string, string] | false> = [
    ['Score', arrow(totals, (side) => formatScore(side.score)) + score],
    [
      'Prompts passing',
      `${arrow(totals, (side) => formatCount(side.prompts_passed))} of ${formatCount(comparison.prompts.length)}`,
    ],
    ['Tokens per run', arrow(totals, (side) => formatCount(side.tokens)) + growth(token_delta_pct, 'tokens')],
    cost_delta_pct === null
      ? ['Cost per run', `${arrow(totals, (side) => formatUsd(side.cost_usd))} (growth goes by tokens)`]
      : ['Cost per run', arrow(totals, (side) => formatUsd(side.uncached_cost_usd)) + growth(cost_delta_pct, 'cost')],
    cost_delta_pct !== null &&
      billed_delta_pct !== cost_delta_pct && [
        'With caching',
        arrow(totals, (side) => formatUsd(side.cost_usd)) + inBrackets(formatPercentDelta(billed_delta_pct)),
      ],
    efficiency !== null && ['Efficiency', `${efficiency} points per 1% more tokens`],
  ];
  return rows.filter((row) => row !== false);
}

function assertionLine({ label, actual, ...tallies }: AssertionComparison): string {
  const failing = tallies.candidate && tallies.candidate.passed < tallies.candidate.trials;
  return `${excerpt(label, 100)}: ${arrow(tallies, passes)}${inBrackets(failing && actual !== null && `saw ${excerpt(actual, 100)}`)}`;
}

interface PromptLines {
  change: PromptChange;
  name: string;
  id: string;
  figures: string;
  details: string[];
}

function promptLines(prompt: PromptComparison): PromptLines {
  const { id, change, fresh, candidate } = prompt;
  const changed = prompt.assertions.filter((assertion) => assertion.change !== 'unchanged');
  const assertions = changed.slice(0, MOST_ASSERTIONS).map(assertionLine);
  if (changed.length > MOST_ASSERTIONS) assertions.push(`and ${formatCount(changed.length - MOST_ASSERTIONS)} more`);
  const cause =
    prompt.untimed_delta === 0 && prompt.flip === null
      ? 'from tool durations alone'
      : prompt.score_delta < 0 && candidate.failure;
  return {
    change,
    name: CHANGE_NAMES[change],
    id: excerpt(id, 80),
    figures: `score ${arrow(prompt, (side) => formatScore(side.score))}, passed ${arrow(prompt, passes)}${fresh ? `, fresh trials ${arrow(fresh, passes)}` : ''}`,
    details: assertions.length === 0 && cause ? [excerpt(cause, 160)] : assertions,
  };
}

function changedPrompts({ prompts }: Comparison): { shown: PromptLines[]; more: string | null } {
  const changed = prompts.filter(({ change }) => change !== 'unchanged');
  const hidden = changed.length - MOST_PROMPTS;
  return {
    shown: changed.slice(0, MOST_PROMPTS).map(promptLines),
    more: hidden > 0 ? `and ${formatCount(hidden)} more` : null,
  };
}

const COLOURS: Partial<Record<Verdict | PromptChange, (text: string) => string>> = {
  regressed: pc.red,
  cost_regression: pc.red,
  broken: pc.red,
  inconclusive: pc.yellow,
  newly_failing: pc.yellow,
  flaky: pc.yellow,
  improved: pc.green,
  acceptable: pc.green,
  fixed: pc.green,
};

/** A command that was cancelled while `confirming` flips has no result, and must not exit as if it found no regression. */
export function comparisonExitCode(comparison: Comparison, confirming: boolean = true): ExitCode {
  const { baseline, candidate, prompts, verdict, confirmation } = comparison;
  if (prompts.length === 0 || baseline.status !== 'complete' || candidate.status !== 'complete')
    return EXIT.couldNotRun;
  if (isRegression(verdict)) return EXIT.checkFailed;
  return confirming && confirmation.stop?.reason === 'cancelled' ? EXIT.couldNotRun : EXIT.fine;
}

/** The comparison for a terminal, from its verdict to what would settle it. */
export function describeComparison(comparison: Comparison): string {
  const { baseline, candidate, differences, verdict, evidence, advice, confirmation } = comparison;
  const rows: Array<[string, string]> = [['Runs', `${baseline.name} → ${candidate.name}`], ...figureRows(comparison)];
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  const { shown, more } = changedPrompts(comparison);
  const prompts = shown.flatMap(({ change, name, id, figures, details }) => [
    `  ${(COLOURS[change] ?? String)(name)}  ${oneLine(id)}  ${pc.dim(figures)}`,
    ...details.map((detail) => `      ${oneLine(detail)}`),
  ]);
  const raise = confirmation.stop?.reason === 'budget' ? ' --budget USD' : '';
  const confirm = nextCommand(`compare ${baseline.id} ${candidate.id} --confirm${raise}`);
  return paragraphs([
    [(COLOURS[verdict] ?? String)(pc.bold(comparison.headline)), evidence],
    rows.map(([label, value]) => pc.dim(label.padEnd(width)) + oneLine(value)),
    differences.length > 0
      ? [pc.bold('What differed'), ...differences.map(({ summary }) => `  ${oneLine(summary)}`)]
      : [],
    prompts.length > 0 ? [pc.bold('Prompts that changed'), ...prompts, more && `  ${more}`] : [],
    remarks(comparison).map(oneLine),
    [advice, confirmation.possible && `To confirm the changes: ${confirm}`],
  ]);
}

/** For a pull request or a job summary. It leads with the verdict. */
export function comparisonMarkdown(comparison: Comparison): string {
  const { baseline, candidate, differences, advice } = comparison;
  const figures = figureRows(comparison);
  const { shown, more } = changedPrompts(comparison);
  const rows = shown.map((prompt) => [
    quoted(prompt.id),
    prompt.name,
    prompt.figures,
    prompt.details.map((line) => quoted(line)).join('<br>'),
  ]);
  const blocks = [
    `**${comparison.headline}**`,
    comparison.evidence,
    advice,
    `${quoted(baseline.name)} → ${quoted(candidate.name)}`,
    figures.length > 0 && markdownTable(['On shared prompts', 'Baseline → candidate'], figures),
    differences.length > 0 &&
      `What differed:\n\n${differences.map(({ summary }) => `- ${quoted(summary)}`).join('\n')}`,
    rows.length > 0 && markdownTable(['Prompt', 'Change', 'Figures', 'Assertions'], rows),
    more,
    ...remarks(comparison, quoted),
  ];
  return `${joinNonEmpty(blocks, '\n\n')}\n`;
}
