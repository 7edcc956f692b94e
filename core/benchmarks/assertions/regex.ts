import { z } from 'zod';
import type { AssertionOutcome, AssertionSubject } from './assertion-kind';
import { quote, searchShape } from './text-search';

export const regexSchema = z.strictObject({
  type: z.literal('regex'),
  value: z.string().min(1).describe('An RE2 pattern, looked for anywhere in the response'),
  case_sensitive: searchShape.case_sensitive,
  negate: z.boolean().optional().describe('Passes when the pattern is not found'),
});

type Regex = z.infer<typeof regexSchema>;

export async function checkRegex(
  { value, case_sensitive, negate }: Regex,
  subject: AssertionSubject,
): Promise<AssertionOutcome> {
  const { compilePattern } = await import('./compile-pattern');
  const matcher = compilePattern(value, case_sensitive ?? false).matcher(subject.text);
  const found = matcher.find();
  return {
    passed: found !== (negate ?? false),
    summary: `${negate ? 'not ' : ''}/${value}/`,
    expected: `a response that ${negate ? 'does not match' : 'matches'} /${value}/`,
    actual: quote(found ? (matcher.group() ?? '') : subject.text),
  };
}
