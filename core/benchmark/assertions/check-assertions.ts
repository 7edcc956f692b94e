import type { AssertionResult } from '@/core/capture/capture';
import type { Assertion } from './assertion';
import type { AssertionSubject, Finding, Judge } from './assertion-kind';
import { checkCeiling } from './ceiling';
import { checkFolder } from './folder-assertions';
import { checkJsonSchema } from './json-schema';
import { checkRegex } from './regex';
import { checkResponseContains } from './response-contains';
import { checkRubric } from './rubric';
import { checkSkillLoaded } from './skill-loaded';
import { checkToolArguments } from './tool-arguments';
import { checkToolCalled } from './tool-called';
import { checkToolNotCalled } from './tool-not-called';
import { checkToolOrder } from './tool-order';
import { checkToolResultContains } from './tool-result-contains';

/** One result for each assertion, in order. With no `judge`, rubrics stay unscored. */
export async function checkAssertions(
  asserts: readonly Assertion[],
  subject: AssertionSubject,
  judge: Judge | null,
): Promise<AssertionResult[]> {
  const results: AssertionResult[] = [];
  // One at a time, so that judge calls stay within the run's concurrency and spending cap.
  for (const assertion of asserts) {
    const { summary, ...finding } = await check(assertion, subject, judge);
    results.push({ ...assertion, ...finding, label: `${assertion.type}: ${summary}` });
  }
  return results;
}

function check(assertion: Assertion, subject: AssertionSubject, judge: Judge | null): Finding | Promise<Finding> {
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
    case 'rubric':
      return checkRubric(assertion, subject, judge);
  }
}
