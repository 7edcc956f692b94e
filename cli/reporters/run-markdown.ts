import { EXIT } from '@/cli/output';
import { type Gate, verdictReason } from '@/cli/running/gate';
import type { RunResult } from '@/cli/running/run-result';
import { formatCount, formatScore } from '@/core/format/number';
import { isLocalUrl } from '@/core/loopback';
import { agentName } from '@/core/runs/agent-name';
import type { PromptSummary } from '@/core/runs/run';
import { cutEvidence, otherFailures, tallyAssertions } from '@/core/runs/run-findings';
import type { TrialResult } from '@/core/runs/trial-result';
import { comparisonMarkdown } from './comparison';
import { markdownTable, quoted } from './markdown';
import { modelLabel, runFigures, siblingTables } from './run-figures';

/** GitHub takes a comment of 65,536 characters. */
const MOST_PROMPTS = 20;
const MOST_FINDINGS = 3;

export const OUTCOMES = {
  [EXIT.fine]: '✅ Passed',
  [EXIT.checkFailed]: '❌ Failed',
  [EXIT.couldNotRun]: '⚠️ No result',
};

/** With `--against`, a run that fails its own thresholds exits with 0 unless it is shown to be worse than its baseline. */
const STILL_FAILING = '⚠️ Failing with no proven regression';

export const UNFINISHED_REPORT = `## ${OUTCOMES[EXIT.couldNotRun]}: ${quoted('the command did not finish')}\n`;

function promptItem(prompt: PromptSummary, trials: TrialResult[]): string {
  const failed = tallyAssertions(trials).flatMap(({ label, failure }) =>
    failure ? `${quoted(label)}: expected ${quoted(failure.expected ?? '')}, got ${quoted(failure.actual ?? '')}` : [],
  );
  const findings = [...failed, ...otherFailures(trials).map((failure) => quoted(failure))].slice(0, MOST_FINDINGS);
  const title = `- ${quoted(prompt.text || prompt.id, 120)} (${prompt.trials_passed} of ${prompt.trials} trials passed)`;
  return [title, ...findings.map((finding) => `  - ${finding}`)].join('\n');
}

/** For a job summary or a pull request comment. */
export function markdownReport({ run, trials, siblings, setups, comparison, url }: RunResult, gate: Gate): string {
  const skills = run.skills.map(({ name, version }) => quoted(`${name} v${version}`)).join(', ');
  const agent = agentName(run);
  const facts = [
    ['Score', formatScore(run.score)],
    ...(agent ? [['Agent', quoted(agent)]] : []),
    ['Model', quoted(modelLabel(run))],
    ['Skills', skills || 'none'],
    ...runFigures(run),
  ];
  const tables = siblingTables(run, siblings).flatMap(({ headings, rows, conclusion }) => [
    markdownTable(
      headings,
      rows.map(([name = '', ...figures]) => [quoted(name), ...figures]),
    ),
    ...(conclusion ? [conclusion] : []),
  ]);
  const troubled = run.prompts.filter((prompt) => prompt.trials_passed < prompt.trials);
  const items = troubled.slice(0, MOST_PROMPTS).map((prompt) => promptItem(prompt, trials.get(prompt.id) ?? []));
  if (troubled.length > items.length) items.push(`- and ${formatCount(troubled.length - items.length)} more`);
  const cut = cutEvidence([...trials.values()].flat());
  const sections = [
    `## ${gate.code === EXIT.fine && !run.passed ? STILL_FAILING : OUTCOMES[gate.code]}: ${quoted(run.project ?? run.name)}`,
    ...(comparison && gate.reason === verdictReason(comparison) ? [] : [quoted(gate.reason, 600)]),
    ...(comparison?.prompts.length ? [comparisonMarkdown(comparison).trimEnd()] : []),
    ...setups.flatMap(({ run: { variant }, comparison: own }) => {
      if (!own) return [];
      // The whole comparison of each would not fit in a comment.
      const text = own.candidate.id === gate.sibling?.id ? comparisonMarkdown(own).trimEnd() : verdictReason(own);
      return [`### On ${quoted(variant ?? '')}`, text];
    }),
    markdownTable(['This run', ''], facts),
    ...(cut === null ? [] : [quoted(cut, 600)]),
    ...tables,
    ...(items.length > 0 ? ['### Prompts with failed trials', items.join('\n')] : []),
    // Nobody who reads a job summary can reach the job's own machine.
    ...(isLocalUrl(url) ? [] : [`[Open the run](${encodeURI(url)})`]),
  ];
  return `${sections.join('\n\n')}\n`;
}
