import pc from 'picocolors';
import { nextCommand } from '@/cli/next-command';
import { EXIT, oneLine, paragraphs } from '@/cli/output';
import { type Comparison, isRegression, type PromptChange, type Verdict } from '@/core/comparisons/comparison';
import { remarks } from '@/core/comparisons/remarks';
import { changedPrompts, figureRows } from './comparison-lines';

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

/** A command that was `confirming`, and was cancelled at it, must not pass for having found nothing. */
export function comparisonExitCode(
  comparison: Comparison,
  confirming: boolean = true,
): (typeof EXIT)[keyof typeof EXIT] {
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
  return paragraphs([
    [(COLOURS[verdict] ?? String)(pc.bold(comparison.headline)), ...(evidence ? [evidence] : [])],
    rows.map(([label, value]) => pc.dim(label.padEnd(width)) + oneLine(value)),
    differences.length > 0
      ? [pc.bold('What differed'), ...differences.map(({ summary }) => `  ${oneLine(summary)}`)]
      : [],
    prompts.length > 0 ? [pc.bold('Prompts that changed'), ...prompts, ...(more ? [`  ${more}`] : [])] : [],
    remarks(comparison).map(oneLine),
    [
      ...(advice ? [advice] : []),
      ...(confirmation.possible
        ? [`To confirm the flips: ${nextCommand(`compare ${baseline.id} ${candidate.id} --confirm${raise}`)}`]
        : []),
    ],
  ]);
}
