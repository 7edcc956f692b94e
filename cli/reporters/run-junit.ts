import { EXIT, safeText } from '@/cli/output';
import { type Gate, verdictReason } from '@/cli/running/gate';
import type { RunResult } from '@/cli/running/run-result';
import type { PromptSummary } from '@/core/runs/run';
import { cutEvidence, otherFailures, tallyAssertions } from '@/core/runs/run-findings';
import type { TrialResult } from '@/core/runs/trial-result';
import { excerpt } from '@/core/text';

interface TestCase {
  name: string;
  seconds: number;
  note?: string | null;
  problem: { tag: 'failure' | 'error' | 'skipped'; details: string[] } | null;
}

/** XML 1.0 cannot hold control characters or lone surrogates at all, not even as references. */
function xml(text: string): string {
  return safeText(text.toWellFormed())
    .replace(/[\uFFFE\uFFFF]/g, '\uFFFD')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function problemOf(prompt: PromptSummary, trials: TrialResult[]): TestCase['problem'] {
  if (prompt.trials === 0) return { tag: 'skipped', details: ['The run ended before this prompt.'] };
  if (prompt.passed && prompt.trials_errored === 0) return null;
  const failed = tallyAssertions(trials).flatMap(({ label, failure }) =>
    failure ? `${label}\n  expected: ${failure.expected ?? ''}\n  actual: ${failure.actual ?? ''}` : [],
  );
  return { tag: prompt.passed === false ? 'failure' : 'error', details: [...failed, ...otherFailures(trials)] };
}

function caseXml({ name, seconds, note, problem }: TestCase, suite: string): string {
  const start = `    <testcase classname="${xml(suite)}" name="${xml(name)}" time="${seconds.toFixed(3)}"`;
  const parts: string[] = [];
  if (problem) {
    const message = xml(excerpt(problem.details[0] ?? '', 200));
    parts.push(`<${problem.tag} message="${message}">${xml(problem.details.join('\n'))}</${problem.tag}>`);
  }
  if (note) parts.push(`<system-out>${xml(note)}</system-out>`);
  return parts.length === 0 ? `${start}/>` : `${start}>\n      ${parts.join('\n      ')}\n    </testcase>`;
}

/** A test case for each prompt, and one for the gate, so that the report fails whenever the command does. */
export function junitReport({ run, trials, comparison }: RunResult, gate: Gate): string {
  const cases = run.prompts.map((prompt): TestCase => {
    const own = trials.get(prompt.id) ?? [];
    const seconds = own.reduce((total, { duration_ms }) => total + (duration_ms ?? 0) / 1000, 0);
    return {
      name: `${excerpt(prompt.text, 200)} [${prompt.id}]`,
      seconds,
      note: cutEvidence(own),
      problem: problemOf(prompt, own),
    };
  });
  const tag = gate.code === EXIT.checkFailed ? 'failure' : 'error';
  cases.push({
    name: 'The run as a whole',
    seconds: 0,
    note: comparison?.prompts.length ? verdictReason(comparison) : null,
    problem: gate.code === EXIT.fine ? null : { tag, details: [gate.reason] },
  });

  const suite = run.project ?? 'benchmark';
  const count = (wanted: string): number => cases.filter(({ problem }) => problem?.tag === wanted).length;
  const counts = `tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="skillgauge" ${counts}>`,
    `  <testsuite name="${xml(suite)}" ${counts} skipped="${count('skipped')}" timestamp="${run.created_at.slice(0, 19)}">`,
    '    <properties>',
    ...Object.entries({ agent: run.agent, agent_version: run.agent_version, model: run.model }).flatMap(
      ([name, value]) => (value === null ? [] : `      <property name="${name}" value="${xml(value)}"/>`),
    ),
    '    </properties>',
    ...cases.map((testCase) => caseXml(testCase, suite)),
    '  </testsuite>',
    '</testsuites>',
    '',
  ].join('\n');
}
