import { z } from 'zod';
import { excerpt } from '@/core/text';
import { argumentText, hasArguments, matchSchema } from '@/core/tools/match-arguments';
import type { AssertionOutcome, AssertionSubject } from './assertion-kind';
import { findText, quote, searchShape } from './text-search';
import { callsTo, describeCalls, EVIDENCE_LENGTH, toolName } from './tool-evidence';

export const toolArgumentsSchema = z
  .strictObject({
    type: z.literal('tool_arguments'),
    tool: toolName,
    match: matchSchema.optional(),
    contains: searchShape.value.optional().describe('Text that must occur somewhere in the arguments'),
    case_sensitive: searchShape.case_sensitive,
    every: z.boolean().optional().describe('Every call must fit, where by default one is enough'),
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
  const sent = callsTo(tool, subject).map((call) => call.arguments);
  const misfits = sent.filter((args) => !fits(args));
  const passed = misfits.length < sent.length && (!every || misfits.length === 0);
  const shown = (passed ? sent.filter(fits) : misfits).map((args) => JSON.stringify(args)).join(', ');
  const wanted = [match && excerpt(JSON.stringify(match), EVIDENCE_LENGTH), contains && quote(contains)]
    .filter(Boolean)
    .join(' and ');
  return {
    passed,
    summary: `${tool} → ${wanted}`,
    expected: `${every ? 'every' : 'a'} call to ${tool} with ${wanted}`,
    actual: sent.length === 0 ? describeCalls(tool, subject) : excerpt(shown, EVIDENCE_LENGTH),
  };
}
