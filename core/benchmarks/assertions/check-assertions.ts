import type { AssertionResult } from '@/core/records/capture';
import type { Assertion } from './assertion';
import type { AssertionOutcome, AssertionSubject, Judge } from './assertion-kind';
import { checkCeiling } from './ceiling';
import { checkFolder } from './folder-assertions';
import { checkJsonSchema, checkRegex, checkResponseContains } from './response-assertions';
import { checkRubrics } from './rubric';
import {
  checkSkillLoaded,
  checkToolArguments,
  checkToolCalled,
  checkToolNotCalled,
  checkToolOrder,
  checkToolResultContains,
} from './tool-assertions';

/** One result for each assertion, in order. A result at the same index of `known` is kept. With no `judge`, rubrics stay unscored. */
export async function checkAssertions(
  asserts: readonly Assertion[],
  subject: AssertionSubject,
  judge: Judge | null,
  known: readonly (AssertionResult | undefined)[] = [],
): Promise<AssertionResult[]> {
  const open = asserts.filter((_, index) => known[index] === undefined);
  const outcomes = new Map<Assertion, AssertionOutcome | undefined>();
  // One at a time, since a command may depend on what the one before it did.
  for (const assertion of open)
    if (assertion.type !== 'rubric') outcomes.set(assertion, await check(assertion, subject));
  const rubrics = open.filter((assertion) => assertion.type === 'rubric');
  const verdicts = await checkRubrics(rubrics, subject, judge);
  for (const [index, rubric] of rubrics.entries()) outcomes.set(rubric, verdicts[index]);
  return asserts.map(
    (assertion, index) => known[index] ?? resultOf(assertion, outcomes.get(assertion) as AssertionOutcome),
  );
}

function resultOf(assertion: Assertion, { summary, ...outcome }: AssertionOutcome): AssertionResult {
  return { ...assertion, ...outcome, label: `${assertion.type}: ${summary}` };
}

function check(
  assertion: Exclude<Assertion, { type: 'rubric' }>,
  subject: AssertionSubject,
): AssertionOutcome | Promise<AssertionOutcome> {
  switch (assertion.type) {
    case 'tool_called':
      return checkToolCalled(assertion, subject);
    case 'tool_not_called':
      return checkToolNotCalled(assertion, subject);
    case 'tool_order':
      return checkToolOrder(assertion, subject);
    case 'tool_arguments':
      return checkToolArguments(assertion, subject);
    case 'tool_result_contains':
    case 'tool_result_not_contains':
      return checkToolResultContains(assertion, subject);
    case 'response_contains':
    case 'response_not_contains':
      return checkResponseContains(assertion, subject);
    case 'regex':
      return checkRegex(assertion, subject);
    case 'json_schema':
      return checkJsonSchema(assertion, subject);
    case 'skill_loaded':
    case 'skill_not_loaded':
      return checkSkillLoaded(assertion, subject);
    case 'max_tokens':
    case 'max_cost_usd':
    case 'max_steps':
    case 'max_duration_ms':
      return checkCeiling(assertion, subject);
    case 'file_exists':
    case 'file_contains':
    case 'command':
      return checkFolder(assertion, subject.folder);
  }
}
