import { z } from 'zod';
import { plural } from '@/core/format/number';
import type { AssertionOutcome, AssertionSubject } from './assertion-kind';
import { callsTo, describeCalls, toolName } from './tool-evidence';

const count = z.int().min(0).optional();

export const toolCalledSchema = z
  .strictObject({ type: z.literal('tool_called'), tool: toolName, times: count, times_min: count, times_max: count })
  .refine(({ times, times_min, times_max }) => times === undefined || (times_min ?? times_max) === undefined, {
    path: ['times'],
    message: '"times" is an exact count; use it or "times_min" and "times_max", not both',
  })
  .refine(({ times_min = 0, times_max = Infinity }) => times_min <= times_max, {
    path: ['times_min'],
    message: '"times_min" is above "times_max", so this can never pass; swap them',
  });

export function checkToolCalled(
  assertion: z.infer<typeof toolCalledSchema>,
  subject: AssertionSubject,
): AssertionOutcome {
  const { tool, times, times_min, times_max } = assertion;
  const min = times ?? times_min ?? (times_max === undefined ? 1 : 0);
  const max = times ?? times_max ?? Infinity;
  const made = callsTo(tool, subject).length;
  const bounds = [];
  if (times === undefined && (times_min !== undefined || min > 0)) bounds.push(`min ${min}`);
  if (times_max !== undefined) bounds.push(`max ${max}`);
  return {
    passed: made >= min && made <= max,
    summary: `${tool} (${times ?? bounds.join(', ')})`,
    expected: `${describeRange(min, max)} to ${tool}`,
    actual: describeCalls(tool, subject),
  };
}

function describeRange(min: number, max: number): string {
  if (min === max) return `exactly ${plural(min, 'call')}`;
  if (max === Infinity) return `at least ${plural(min, 'call')}`;
  return min === 0 ? `at most ${plural(max, 'call')}` : `${min} to ${max} calls`;
}
