import { z } from 'zod';
import { excerpt } from '@/core/text';
import type { AssertionOutcome, AssertionSubject } from './assertion-kind';
import { describeSearch, findText, quote, searchShape } from './text-search';
import { EVIDENCE_LENGTH } from './tool-evidence';

export const responseContainsSchema = z.strictObject({
  type: z.literal(['response_contains', 'response_not_contains']),
  ...searchShape,
});

export function checkResponseContains(
  assertion: z.infer<typeof responseContainsSchema>,
  subject: AssertionSubject,
): AssertionOutcome {
  const wanted = assertion.type === 'response_contains';
  const found = findText(subject.text, assertion);
  return {
    passed: (found !== null) === wanted,
    summary: excerpt(assertion.value, EVIDENCE_LENGTH),
    expected: `a response ${wanted ? 'with' : 'without'} ${describeSearch(assertion)}`,
    actual: found ?? quote(subject.text),
  };
}
