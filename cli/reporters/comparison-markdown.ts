import type { Comparison } from '@/core/comparisons/comparison';
import { remarks } from '@/core/comparisons/remarks';
import { changedPrompts, figureRows } from './comparison-lines';
import { markdownTable, quoted } from './markdown';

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
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
