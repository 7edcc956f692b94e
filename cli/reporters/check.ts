import pc from 'picocolors';
import { nextCommand } from '@/cli/next-command';
import { EXIT, joinNonEmpty, oneLine, paragraphs, safeText } from '@/cli/output';
import { type CheckedBenchmark, type CheckReport, failsLint } from '@/cli/running/check-report';
import { formatUsd } from '@/core/format/money';
import { formatCount, plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { excerpt } from '@/core/text';
import type { RoutingFinding } from '@/services/check/confirm-routing';
import type { CheckedFinding } from '@/services/check/lint-change';
import { quoted } from './markdown';
import { junitOfSuites, type TestCase, type TestSuite } from './run-junit';
import { OUTCOMES } from './run-markdown';

/** The rest are in the JSON. */
const MOST = { failures: 30, others: 10, warnings: 5, details: 3, names: 25 };
/** GitHub takes a comment of 65,536 characters. */
const MARKDOWN_LENGTH = 60_000;

/** One finding, for the terminal and for Markdown alike. All its texts may hold a user's or a model's words. */
interface Item {
  level: 'error' | 'warning' | 'fine' | 'plain';
  title: string;
  details: string[];
}

/** The heading and `more` are our own words. */
interface Section {
  heading: string;
  items: Item[];
  more: string | null;
}

function firstOf(lines: string[], most: number = MOST.details): string[] {
  return lines.length > most ? [...lines.slice(0, most), `and ${formatCount(lines.length - most)} more`] : lines;
}

/** Errors first, and only so many of each level. */
function section(heading: string, all: Item[]): Section {
  const limits = { error: MOST.failures, warning: MOST.warnings, fine: MOST.failures, plain: MOST.others };
  const items = Object.entries(limits).flatMap(([level, most]) =>
    all.filter((item) => item.level === level).slice(0, most),
  );
  const hidden = [
    ...groupBy(
      all.filter((item) => !items.includes(item)),
      ({ level }) => level,
    ),
  ].map(([level, { length }]) => plural(length, level === 'error' || level === 'warning' ? `more ${level}` : 'other'));
  return { heading, items, more: hidden.length > 0 ? `And ${hidden.join(' and ')}: --json lists them all.` : null };
}

function benchmarkItem(one: CheckedBenchmark): Item {
  const { file, status, reason, summary, passed, failing_prompts, removed_prompts, run_id } = one;
  const prompts = failing_prompts.map(({ id, text, cause }) =>
    joinNonEmpty([excerpt(text || id, 80), cause && excerpt(cause, 140)], ' ✗ '),
  );
  const why = status === 'new' ? `new: ${reason}` : status === 'unaffected' ? 'broken before this change' : reason;
  const details = [
    ...firstOf((summary ?? '').split('\n'), MOST.others),
    ...firstOf(prompts),
    ...(removed_prompts > 0 ? [`${plural(removed_prompts, 'prompt')} removed.`] : []),
    ...(!passed && run_id && prompts.length > 0 ? [`Details: ${nextCommand(`runs show ${run_id}`)}`] : []),
  ];
  const isDoubtful = status === 'unaffected' || prompts.length > 0;
  return {
    level: passed ? (isDoubtful ? 'warning' : 'fine') : 'error',
    title: why ? `${file} (${why})` : file,
    details,
  };
}

function benchmarkSection({ benchmarks, removed_benchmarks }: CheckReport): Section {
  const told = benchmarks.filter(({ summary }) => summary !== null);
  // One missing key stops many benchmarks, and is said once.
  const items = [...groupBy(told, (one) => (one.status === 'not_run' ? one.summary : one)).values()].map((same) => {
    const item = benchmarkItem(same[0] as CheckedBenchmark);
    const files = firstOf(same.map(({ file }) => file));
    return same.length === 1 ? item : { ...item, title: `${same.length} benchmarks did not run: ${files.join(', ')}` };
  });
  const removed = removed_benchmarks.map(
    (file): Item => ({ level: 'warning', title: `${file} was removed`, details: [] }),
  );
  return section('Benchmarks', [...items, ...removed]);
}

function lintLine({ file, line, rule, message }: CheckedFinding): string {
  return `${file}:${line}: ${rule}: ${message}`;
}

function lintSection({ lint }: CheckReport): Section {
  const items = lint
    .filter(({ is_new }) => is_new)
    .map((one) => ({ level: one.severity, title: lintLine(one), details: failsLint(one) ? [`Fix: ${one.fix}`] : [] }));
  const old = lint.filter(({ is_new }) => !is_new);
  const files = firstOf([...new Set(old.map(({ file }) => file))]).join(', ');
  const title = `Errors from before this change are not counted: ${files}`;
  const details = [`To see them: ${nextCommand('skills lint .')}`];
  return section('Lint', [...items, ...(old.length > 0 ? [{ level: 'plain', title, details } as const] : [])]);
}

function takeoverItem({ skill, from, severity, confirmed, prompts, unanswered }: RoutingFinding): Item {
  const verb = confirmed || severity === 'error' ? 'takes' : 'may take';
  const basis = confirmed ? 'the model chose it' : 'predicted from the words';
  return {
    level: severity,
    title: `${skill} ${verb} ${plural(prompts.length, 'prompt')} from ${from} (${basis})`,
    details: [
      ...firstOf(prompts, severity === 'error' ? MOST.details : 1).map((text) => excerpt(text, 120)),
      ...(severity === 'error' ? ['Fix: reword the descriptions so that each says what the other is not for.'] : []),
      ...(severity === 'error' && unanswered ? [`A model could overrule this, but gave no answer. ${unanswered}`] : []),
    ],
  };
}

function routingSection({ routing: { takeovers, alike } }: CheckReport): Section {
  const pairs = alike
    .filter(({ a, b }) => !takeovers.some(({ skill, from }) => [a, b].includes(skill) && [a, b].includes(from)))
    .map(
      ({ a, b }): Item => ({ level: 'warning', title: `The descriptions of ${a} and ${b} read alike`, details: [] }),
    );
  return section('Routing', [...takeovers.map(takeoverItem), ...pairs]);
}

function shellWord(path: string): string {
  return /^[\w./][\w./@+-]*$/.test(path) ? path : `'${path.replace(/^-/, './-').replaceAll("'", "'\\''")}'`;
}

/** The command for the first few, changed ones first, and then the names of the rest. */
function untestedSection({ skills }: CheckReport): Section {
  const untested = skills.filter(({ tested }) => !tested).sort((a, b) => Number(b.changed) - Number(a.changed));
  const commands = untested
    .slice(0, MOST.details)
    .map(({ path, changed }) => nextCommand(`draft ${shellWord(path)}`) + (changed ? '   # changed' : ''));
  const rest = untested.slice(MOST.details).map(({ name, path }) => name ?? path);
  const lines = rest.length > 0 ? [...commands, `The others: ${firstOf(rest, MOST.names).join(', ')}`] : commands;
  const items = lines.map((title): Item => ({ level: 'plain', title, details: [] }));
  return section(`No tests for ${plural(untested.length, 'skill')}. To have a model write them:`, items);
}

function sectionsOf(report: CheckReport): Section[] {
  const builders = [benchmarkSection, lintSection, routingSection, untestedSection];
  return builders.map((build) => build(report)).filter(({ items }) => items.length > 0);
}

/** What was checked. `name` shows the ref. */
function scopeOf({ skills, benchmarks, against }: CheckReport, name: (ref: string) => string): string {
  const counts = `${plural(skills.length, 'skill')} and ${plural(benchmarks.length, 'benchmark')}`;
  if (against === null) return `Checked ${counts}.`;
  const [ref, commit] = [name(against.ref), against.commit.slice(0, 8)];
  return {
    tip: `Checked ${counts} against ${ref} (${commit}).`,
    merge_base: `Checked ${counts} against ${commit}, where this branch left ${ref}.`,
    unrelated: `Checked ${counts} against ${ref} (${commit}). This clone has no history that it shares with HEAD, so later work there counts as a change too. In a shallow clone, fetch more.`,
  }[against.kind];
}

/** The counts, and the spend. */
function totalsOf({ benchmarks, lint, routing, spent_usd, replayed_calls }: CheckReport): string {
  const count = (test: (one: CheckedBenchmark) => boolean): number => benchmarks.filter(test).length;
  const outcomes = {
    failed: count(({ code }) => code === EXIT.checkFailed),
    'without a result': count(({ code }) => code === EXIT.couldNotRun),
    passed: count(({ passed, status }) => passed && status !== 'unaffected'),
    unaffected: count(({ status }) => status === 'unaffected'),
  };
  const errors = {
    'lint error': lint.filter(failsLint).length,
    'routing error': routing.takeovers.filter(({ severity }) => severity === 'error').length,
  };
  const ran = Object.entries(outcomes)
    .filter(([, total]) => total > 0)
    .map(([outcome, total], at) => `${at === 0 ? plural(total, 'benchmark') : formatCount(total)} ${outcome}`);
  const found = Object.entries(errors).flatMap(([kind, total]) => (total > 0 ? plural(total, kind) : []));
  const replayed = replayed_calls > 0 ? `, and ${plural(replayed_calls, 'call')} replayed` : '';
  const spent =
    spent_usd === null
      ? 'The calls have no price'
      : spent_usd === 0
        ? 'Nothing spent'
        : `${formatUsd(spent_usd)} spent`;
  return `${[...found, ...ran].join(', ') || 'no benchmark to run'}. ${spent}${replayed}.`;
}

const MARKS = { error: pc.red('✗ '), warning: pc.yellow('! '), fine: pc.green('✓ '), plain: '' };
const ENDINGS = {
  [EXIT.fine]: pc.green('Passed'),
  [EXIT.checkFailed]: pc.red('Failed'),
  [EXIT.couldNotRun]: pc.red('Incomplete'),
};

export function describeCheck(report: CheckReport): string {
  const sections = sectionsOf(report).map(({ heading, items, more }) => [
    pc.bold(heading),
    ...items.flatMap(({ level, title, details }) => [
      `  ${MARKS[level]}${safeText(title).replaceAll('\n', ' ')}`,
      ...details.map((detail) => `      ${safeText(detail).replaceAll('\n', ' ')}`),
    ]),
    more && `  ${pc.dim(more)}`,
  ]);
  return paragraphs([...sections, [scopeOf(report, oneLine), `${pc.bold(ENDINGS[report.code])}: ${totalsOf(report)}`]]);
}

const EMOJI = { error: '❌ ', warning: '⚠️ ', fine: '✅ ', plain: '' };
const TITLE = quoted('skillgauge check');

/** For a job summary or a pull request comment. A job's runs are not on the reader's machine, so none is pointed to. */
export function checkMarkdown(report: CheckReport): string {
  const benchmarks = report.benchmarks.map((one) => ({ ...one, run_id: null }));
  const lines = sectionsOf({ ...report, benchmarks }).flatMap(({ heading, items, more }) => [
    `\n### ${heading}\n`,
    ...items.flatMap(({ level, title, details }) => [
      `- ${EMOJI[level]}${quoted(title, 1000)}`,
      ...details.filter((detail) => detail.trim()).map((detail) => `  - ${quoted(detail, 400)}`),
    ]),
    ...(more ? [`- ${more}`] : []),
  ]);
  const whole = lines.join('\n');
  const cut = whole.length > MARKDOWN_LENGTH ? whole.lastIndexOf('\n', MARKDOWN_LENGTH) : null;
  const body = cut === null ? whole : `${whole.slice(0, cut)}\n\nThe rest is left out: --json has it all.`;
  const opening = `## ${OUTCOMES[report.code]}: ${TITLE}\n\n${scopeOf(report, quoted)}\n\nResult: ${totalsOf(report)}`;
  return `${joinNonEmpty([opening, body])}\n`;
}

export function unfinishedMarkdown(reason: string): string {
  return `## ${OUTCOMES[EXIT.couldNotRun]}: ${TITLE}\n\n${quoted(reason, 1000)}\n`;
}

function testCase(name: string, tag: 'failure' | 'error' | 'skipped', details: string[]): TestCase {
  return { name, seconds: 0, problem: details.length > 0 ? { tag, details } : null };
}

/** A prompt that fails in a benchmark which passes, as one that failed before the change, is skipped: it fails no job. */
function benchmarkSuite({ file, suite, summary, passed }: CheckedBenchmark): TestSuite {
  if (suite === null) {
    const details = [summary ?? 'The change does not reach it.'];
    return { name: file, cases: [testCase('The run as a whole', passed ? 'skipped' : 'error', details)] };
  }
  const cases = suite.cases.map(
    (one): TestCase => (passed && one.problem ? { ...one, problem: { ...one.problem, tag: 'skipped' } } : one),
  );
  return { ...suite, name: file, cases };
}

/** A suite for each benchmark, one for lint and one for routing. It holds a failure or an error whenever the check fails. */
export function checkJunit({ benchmarks, skills, lint, routing }: CheckReport): string {
  const errors = lint.filter(failsLint);
  const linted = skills.map(({ path }) =>
    testCase(
      path,
      'failure',
      errors.filter(({ file }) => file === path || file === `${path}/SKILL.md`.replace(/^\.\//, '')).map(lintLine),
    ),
  );
  const taken = routing.takeovers.filter(({ severity }) => severity === 'error').map(takeoverItem);
  const routed = testCase(
    'No skill takes the prompts of another',
    'failure',
    taken.flatMap(({ title, details }) => [title, ...details]),
  );
  return junitOfSuites([
    { name: 'lint', cases: linted },
    { name: 'routing', cases: [routed] },
    ...benchmarks.map(benchmarkSuite),
  ]);
}
