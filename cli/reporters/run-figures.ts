import type { RunListing, TrialTotals } from '@/core/benchmark/run';
import { tokenCapNote } from '@/core/benchmark/spend';
import { formatUsd } from '@/core/format/money';
import { formatCount, formatRatio, formatScore, formatShare, plural, UNKNOWN } from '@/core/format/number';
import { runCost } from '@/core/format/run-cost';
import { isSimulatedModel } from '@/core/format/simulated';

export function modelLabel({ model }: RunListing): string {
  return isSimulatedModel(model) ? `${model} (simulated, not a real model)` : (model ?? UNKNOWN);
}

export function tokensOf({ total_tokens, tool_schema_tokens, data_tokens, usage_estimated }: TrialTotals): string {
  const total = `${formatCount(total_tokens)}${usage_estimated ? ' (estimated)' : ''}`;
  if (!tool_schema_tokens) return total;
  return `${total} (input: ${formatCount(tool_schema_tokens)} tool schemas, ${formatCount(data_tokens)} data)`;
}

function costOf(run: RunListing): string {
  const { cost_usd, unpriced, spent_usd } = run;
  if (cost_usd === null) return runCost(run);
  const all = formatUsd(spent_usd);
  const notes = [
    unpriced > 0 && plural(unpriced, 'unpriced trial'),
    all !== formatUsd(cost_usd) && `${all} with the judge and broken-off trials`,
  ].filter(Boolean);
  return formatUsd(cost_usd) + (notes.length > 0 ? ` (${notes.join('; ')})` : '');
}

/** A run's figures as label and text, for the console and Markdown alike. */
export function runFigures(run: RunListing): [string, string][] {
  const figures: [string, string][] = [
    ['Prompts', `${formatCount(run.prompts_passed)} passed, ${formatCount(run.prompts_failed)} failed`],
    ['Assertions', `${formatCount(run.assertions_passed)} passed, ${formatCount(run.assertions_failed)} failed`],
    ['Tool score', formatScore(run.tool_score)],
    ['Tokens', tokensOf(run)],
    ['Tokens per assertion passed', formatCount(run.tokens_per_assertion_passed)],
    ['Cost', costOf(run)],
  ];
  const byTokens = tokenCapNote(run);
  if (byTokens) figures.push(['Spending cap', byTokens]);
  if (run.pass_k.length > 1) {
    figures.push([
      'Reliability',
      run.pass_k.map((chance, index) => `pass^${index + 1} ${formatRatio(chance)}`).join(', '),
    ]);
  }
  return figures;
}

export const SIBLING_HEADINGS = ['Run', 'Score', 'Pass rate', 'Tokens', 'Cost', 'Against the first'];

export function siblingRow(run: RunListing): string[] {
  const standing = run.status === 'complete' ? run.variant && (run.verdict ?? UNKNOWN) : run.status;
  const figures = [formatScore(run.score), formatShare(run.pass_rate), formatCount(run.total_tokens), runCost(run)];
  return [run.variant ?? modelLabel(run), ...figures, standing ?? ''];
}
