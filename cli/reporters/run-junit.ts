import { EXIT, safeText } from '@/cli/output';
import { type Gate, verdictReason } from '@/cli/running/gate';
import type { RunResult } from '@/cli/running/run-result';
import type { PromptSummary } from '@/core/runs/run';
import { cutEvidence, otherFailures, tallyAssertions } from '@/core/runs/run-findings';
import type { TrialResult } from '@/core/runs/trial-result';
import { excerpt } from '@/core/text';

export interface TestCase {
  name: string;
  seconds: number;
  note?: string | null;
  problem: { tag: 'failure' | 'error' | 'skipped'; details: string[] } | null;
}

export interface TestSuite {
  name: string;
  cases: TestCase[];
  timestamp?: string;
  properties?: Record<string, string | null>;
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
export function suiteOf({ run, trials, comparison }: RunResult, gate: Gate): TestSuite {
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
  const properties = { agent: run.agent, agent_version: run.agent_version, model: run.model };
  return { name: run.project ?? 'benchmark', cases, timestamp: run.created_at.slice(0, 19), properties };
}

function countOf(cases: TestCase[], tag: string): number {
  return cases.filter(({ problem }) => problem?.tag === tag).length;
}

function countsOf(cases: TestCase[]): string {
  return `tests="${cases.length}" failures="${countOf(cases, 'failure')}" errors="${countOf(cases, 'error')}"`;
}

function suiteXml({ name, cases, timestamp, properties }: TestSuite): string[] {
  const lines = Object.entries(properties ?? {}).flatMap(([key, value]) =>
    value === null ? [] : `      <property name="${key}" value="${xml(value)}"/>`,
  );
  const time = timestamp ? ` timestamp="${timestamp}"` : '';
  return [
    `  <testsuite name="${xml(name)}" ${countsOf(cases)} skipped="${countOf(cases, 'skipped')}"${time}>`,
    ...(properties ? ['    <properties>', ...lines, '    </properties>'] : []),
    ...cases.map((testCase) => caseXml(testCase, name)),
    '  </testsuite>',
  ];
}

export function junitOfSuites(suites: TestSuite[]): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="skillgauge" ${countsOf(suites.flatMap(({ cases }) => cases))}>`,
    ...suites.flatMap(suiteXml),
    '</testsuites>',
    '',
  ].join('\n');
}

export function junitReport(result: RunResult, gate: Gate): string {
  return junitOfSuites([suiteOf(result, gate)]);
}
