import { z } from 'zod';
import { plural } from '@/core/format/number';
import { asObject } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import { codeOf } from '@/core/records/inner-calls';
import { READ_SKILL, SEARCH_TOOLS } from '@/core/records/tool-names';
import { excerpt } from '@/core/text';
import { argumentText, hasArguments, matchSchema } from '@/core/tools/match-arguments';
import type { AssertionOutcome, AssertionSubject } from './assertion-kind';
import { describeSearch, EVIDENCE_LENGTH, findText, quote, searchShape } from './text-search';

const toolName = z.string().trim().min(1);

/** A client's tool answers to its own name too. */
function isCallTo(tool: string | undefined, call: ToolCall): boolean {
  return call.name === tool || (tool !== undefined && call.client_name === tool);
}

/** With no tool named, every call but the searches, so that an assertion means the same however connectors load. */
function callsTo(tool: string | undefined, subject: AssertionSubject): ToolCall[] {
  return subject.tool_calls.filter((call) => (tool === undefined ? call.name !== SEARCH_TOOLS : isCallTo(tool, call)));
}

/** How often a tool was called or, if never, what was called in its place. */
function describeCalls(tool: string | undefined, subject: AssertionSubject): string {
  const made = callsTo(tool, subject).length;
  if (made > 0) return plural(made, 'call');
  const others = [...new Set(subject.tool_calls.map((call) => call.name))];
  return others.length === 0 ? '0 calls' : `0 calls (it called ${excerpt(others.join(', '), EVIDENCE_LENGTH)})`;
}

const count = z.int().min(0).optional();
const succeeded = z.boolean().optional().describe('Counts only the calls that did not fail');

function countedCalls(assertion: { tool: string; succeeded?: boolean }, subject: AssertionSubject): ToolCall[] {
  return callsTo(assertion.tool, subject).filter(({ error }) => !assertion.succeeded || error === null);
}

/** How often a tool was called, and how often it failed where those calls do not count. */
function describeCounted(assertion: { tool: string; succeeded?: boolean }, subject: AssertionSubject): string {
  const failed = callsTo(assertion.tool, subject).length - countedCalls(assertion, subject).length;
  return describeCalls(assertion.tool, subject) + (failed > 0 ? `, of which ${failed} failed` : '');
}

export const toolCalledSchema = z
  .strictObject({
    type: z.literal('tool_called'),
    tool: toolName,
    times: count,
    times_min: count,
    times_max: count,
    succeeded,
  })
  .refine(({ times, times_min, times_max }) => times === undefined || (times_min ?? times_max) === undefined, {
    path: ['times'],
    message: '"times" is an exact count; use it or "times_min" and "times_max", not both',
  })
  .refine(({ times_min = 0, times_max = Infinity }) => times_min <= times_max, {
    path: ['times_min'],
    message: '"times_min" is above "times_max", so this can never pass; swap them',
  });

type ToolCalled = z.infer<typeof toolCalledSchema>;

/** With no count given, the tool must be called at least once. */
export function minCalls({ times, times_min, times_max }: ToolCalled): number {
  return times ?? times_min ?? (times_max === undefined ? 1 : 0);
}

export function checkToolCalled(assertion: ToolCalled, subject: AssertionSubject): AssertionOutcome {
  const { tool, times, times_min, times_max } = assertion;
  const min = minCalls(assertion);
  const max = times ?? times_max ?? Infinity;
  const made = countedCalls(assertion, subject).length;
  const bounds = [];
  if (times === undefined && (times_min !== undefined || min > 0)) bounds.push(`min ${min}`);
  if (times_max !== undefined) bounds.push(`max ${max}`);
  return {
    passed: made >= min && made <= max,
    summary: `${tool} (${times ?? bounds.join(', ')}${assertion.succeeded ? ', succeeded' : ''})`,
    expected: `${describeRange(min, max)} to ${tool}${assertion.succeeded ? ' that succeeded' : ''}`,
    actual: describeCounted(assertion, subject),
  };
}

function describeRange(min: number, max: number): string {
  if (min === max) return `exactly ${plural(min, 'call')}`;
  if (max === Infinity) return `at least ${plural(min, 'call')}`;
  return min === 0 ? `at most ${plural(max, 'call')}` : `${min} to ${max} calls`;
}

export const toolNotCalledSchema = z.strictObject({ type: z.literal('tool_not_called'), tool: toolName });

export function checkToolNotCalled(
  { tool }: z.infer<typeof toolNotCalledSchema>,
  subject: AssertionSubject,
): AssertionOutcome {
  return {
    passed: callsTo(tool, subject).length === 0,
    summary: tool,
    expected: `no call to ${tool}`,
    actual: describeCalls(tool, subject),
  };
}

export const toolOrderSchema = z.strictObject({
  type: z.literal('tool_order'),
  tools: z.array(toolName).min(1),
  exact: z.boolean().optional().describe('No other call may come before, between or after'),
});

export function checkToolOrder(
  { tools, exact }: z.infer<typeof toolOrderSchema>,
  subject: AssertionSubject,
): AssertionOutcome {
  const called = subject.tool_calls
    .filter((call) => codeOf(call) === null || tools.includes(call.name))
    .map((call) => tools.find((tool) => isCallTo(tool, call)) ?? call.name)
    .filter((name) => name !== SEARCH_TOOLS || tools.includes(name));
  const reached = called.reduce((next, name) => (name === tools[next] ? next + 1 : next), 0);
  const order = tools.join(' → ');
  return {
    passed: reached === tools.length && (!exact || called.length === tools.length),
    summary: exact ? `${order} (exact)` : order,
    expected: exact ? `${order}, and no other call` : `${order}, in that order`,
    actual: called.length === 0 ? 'no tool was called' : excerpt(called.join(' → '), EVIDENCE_LENGTH),
  };
}

export const toolArgumentsSchema = z
  .strictObject({
    type: z.literal('tool_arguments'),
    tool: toolName,
    match: matchSchema.optional(),
    contains: searchShape.value.optional().describe('Text that must occur somewhere in the arguments'),
    case_sensitive: searchShape.case_sensitive,
    every: z.boolean().optional().describe('Every call must fit, where by default one is enough'),
    succeeded,
  })
  .refine(({ match, contains }) => (match ?? contains) !== undefined, 'say what to check with "match" or "contains"');

export function checkToolArguments(
  assertion: z.infer<typeof toolArgumentsSchema>,
  subject: AssertionSubject,
): AssertionOutcome {
  const { tool, match, contains, case_sensitive, every } = assertion;
  const fits = (args: unknown): boolean =>
    (match === undefined || hasArguments(args, match)) &&
    (contains === undefined || findText(argumentText(args), { value: contains, case_sensitive }) !== null);
  const sent = countedCalls(assertion, subject).map((call) => call.arguments);
  const misfits = sent.filter((args) => !fits(args));
  const passed = misfits.length < sent.length && (!every || misfits.length === 0);
  const shown = (passed ? sent.filter(fits) : misfits).map((args) => JSON.stringify(args)).join(', ');
  const wanted = [match && excerpt(JSON.stringify(match), EVIDENCE_LENGTH), contains && quote(contains)]
    .filter(Boolean)
    .join(' and ');
  return {
    passed,
    summary: `${tool} → ${wanted}${assertion.succeeded ? ' (succeeded)' : ''}`,
    expected: `${every ? 'every' : 'a'} ${assertion.succeeded ? 'successful ' : ''}call to ${tool} with ${wanted}`,
    actual: sent.length === 0 ? describeCounted(assertion, subject) : excerpt(shown, EVIDENCE_LENGTH),
  };
}

export const toolResultContainsSchema = z.strictObject({
  type: z.literal(['tool_result_contains', 'tool_result_not_contains']),
  tool: toolName.optional().describe('Any tool, unless given'),
  ...searchShape,
});

export function checkToolResultContains(
  assertion: z.infer<typeof toolResultContainsSchema>,
  subject: AssertionSubject,
): AssertionOutcome {
  const wanted = assertion.type === 'tool_result_contains';
  const tool = assertion.tool ?? 'any tool';
  const results = callsTo(assertion.tool, subject).map((call) => call.result ?? call.error ?? '');
  const found = results.map((result) => findText(result, assertion)).find((place) => place !== null);
  const last = results.at(-1);
  const otherwise =
    last === undefined
      ? describeCalls(assertion.tool, subject)
      : `not in ${plural(results.length, 'result')}; the last was ${quote(last)}`;
  return {
    passed: (found !== undefined) === wanted,
    summary: `${tool} → ${quote(assertion.value)}`,
    expected: `${wanted ? 'a' : 'no'} result of ${tool} with ${describeSearch(assertion)}`,
    actual: found ?? otherwise,
  };
}

export const skillLoadedSchema = z.strictObject({
  type: z.literal(['skill_loaded', 'skill_not_loaded']),
  skill: z.string().trim().min(1),
});

export function checkSkillLoaded(
  { type, skill }: z.infer<typeof skillLoadedSchema>,
  subject: AssertionSubject,
): AssertionOutcome {
  const wanted = type === 'skill_loaded';
  const loaded = new Set(
    callsTo(READ_SKILL, subject)
      .filter((call) => call.error === null)
      .map((call) => asObject(call.arguments).name),
  );
  return {
    passed: loaded.has(skill) === wanted,
    summary: skill,
    expected: `the skill ${skill} is ${wanted ? '' : 'not '}loaded`,
    actual: loaded.size === 0 ? 'no skill was loaded' : `loaded ${[...loaded].join(', ')}`,
  };
}
