import { compareLoading, type LoadingComparison } from '@/core/comparisons/connector-loading';
import { formatUsd } from '@/core/format/money';
import { formatCount, formatDelta, formatRatio, formatScore, formatShare, plural, UNKNOWN } from '@/core/format/number';
import { isSimulatedModel } from '@/core/models/simulated';
import { agentName, anyAgentName } from '@/core/runs/agent-name';
import { type AgentRow, agentRows } from '@/core/runs/agent-rows';
import type { RunListing, TrialTotals } from '@/core/runs/run';
import { replayNote, runCost } from '@/core/runs/run-cost';
import { tokenCapNote } from '@/core/runs/spend';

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
    run.replayed_calls > 0
      ? `as if live; ${all} was paid`
      : all !== formatUsd(cost_usd) && `${all} with the judge and interrupted trials`,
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
  const replayed = replayNote(run);
  if (replayed) figures.push(['Replayed', replayed]);
  const byTokens = tokenCapNote(run);
  if (byTokens) figures.push(['Spending cap', byTokens]);
  const chances = run.pass_k.map((chance, index) => `pass^${index + 1} ${formatRatio(chance)}`);
  if (chances.length > 1) figures.push(['Reliability', chances.join(', ')]);
  return figures;
}

/** The first cell of each row is a user's text. */
export interface RunTable {
  headings: string[];
  rows: string[][];
  /** What follows from it, in a sentence. */
  conclusion?: string;
}

function againstFirst(run: RunListing): string {
  return (run.status === 'complete' ? run.variant && (run.verdict ?? UNKNOWN) : run.status) ?? '';
}

function siblingTable(runs: RunListing[]): RunTable {
  const rows = runs.map((run) => [
    run.variant ?? agentOnModel(run, agentName(run)),
    ...[formatScore(run.score), formatShare(run.pass_rate), formatCount(run.total_tokens), runCost(run)],
    againstFirst(run),
  ]);
  return { headings: ['Run', 'Score', 'Pass rate', 'Tokens', 'Cost', 'Against the first'], rows };
}

function agentOnModel(run: RunListing, agent: string | null): string {
  return agent === null ? modelLabel(run) : `${agent} on ${modelLabel(run)}`;
}

function outcomeOf(run: RunListing | undefined): string {
  if (run?.status !== 'complete') return run?.status ?? UNKNOWN;
  const { score, prompts_passed, prompts_failed } = run;
  return `${formatScore(score)} (${formatCount(prompts_passed)}/${formatCount(prompts_passed + prompts_failed)})`;
}

function agentTable(agents: AgentRow[]): RunTable {
  const hasBaselines = agents.some(({ without }) => without);
  const rows = agents.map(({ run, without, gain }) => [
    agentOnModel(run, anyAgentName(run)),
    outcomeOf(run),
    ...(hasBaselines ? [outcomeOf(without), formatDelta(gain)] : []),
    formatCount(run.total_tokens),
    runCost(run),
    againstFirst(run),
  ]);
  const scores = hasBaselines ? ['With skills', 'Without', 'Skills add'] : ['Score'];
  return { headings: ['Agent', ...scores, 'Tokens', 'Cost', 'Against the first'], rows };
}

function loadingTable({ rows, headline }: LoadingComparison, runs: RunListing[]): RunTable {
  return {
    headings: ['Load', 'Score', 'Pass rate', 'Tokens', 'Cost', 'Against this run'],
    rows: rows.map((row) => [
      row.load,
      ...[formatScore(row.score), formatShare(row.pass_rate), formatCount(row.total_tokens), runCost(row)],
      ...runs.filter(({ id }) => id === row.run_id).map(againstFirst),
    ]),
    conclusion: headline,
  };
}

/** The runs that were started beside the main one: a row for each agent if there are several, the ways of loading connectors, then all other runs. */
export function siblingTables(main: RunListing, siblings: RunListing[]): RunTable[] {
  const agents = agentRows([main, ...siblings]);
  const loading = compareLoading([main, ...siblings]);
  const others = siblings
    .filter((sibling) => !agents.some(({ run, without }) => [run, without].includes(sibling)))
    .filter((sibling) => !loading?.rows.some(({ run_id }) => run_id === sibling.id));
  return [
    ...(agents.length > 0 ? [agentTable(agents)] : []),
    ...(loading ? [loadingTable(loading, [main, ...siblings])] : []),
    ...(others.length > 0 ? [siblingTable([main, ...others])] : []),
  ];
}
