import { z } from 'zod';
import { plural } from '@/core/format/number';
import type { AssertionOutcome, AssertionSubject } from './assertion-kind';
import { describeSearch, findText, quote, searchShape } from './text-search';
import { callsTo, describeCalls, toolName } from './tool-evidence';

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
