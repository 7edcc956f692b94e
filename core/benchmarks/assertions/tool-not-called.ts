import { z } from 'zod';
import type { AssertionOutcome, AssertionSubject } from './assertion-kind';
import { callsTo, describeCalls, toolName } from './tool-evidence';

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
