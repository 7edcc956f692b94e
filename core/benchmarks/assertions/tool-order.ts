import { z } from 'zod';
import { SEARCH_TOOLS } from '@/core/records/tool-names';
import { excerpt } from '@/core/text';
import type { AssertionOutcome, AssertionSubject } from './assertion-kind';
import { EVIDENCE_LENGTH, isCallTo, toolName } from './tool-evidence';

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
