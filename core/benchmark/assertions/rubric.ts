import { z } from 'zod';
import { messageOf } from '@/core/errors';
import { excerpt } from '@/core/text';
import type { AssertionSubject, Finding, Judge } from './assertion-kind';
import { judgeRequest, readVerdict } from './judge-exchange';
import { quote } from './text-search';

export const rubricSchema = z.strictObject({
  type: z.literal('rubric'),
  value: z.string().trim().min(1).describe('What must be true of the trial, in a sentence, for a model to judge'),
  reference: z.string().optional().describe('What a good answer looks like, as background for the judge'),
});

type Rubric = z.infer<typeof rubricSchema>;

export async function checkRubric(rubric: Rubric, subject: AssertionSubject, judge: Judge | null): Promise<Finding> {
  const base = { summary: excerpt(rubric.value, 100), expected: rubric.value };
  if (judge === null) return { ...base, passed: null, actual: 'no judge was asked' };
  try {
    const reply = await judge(judgeRequest(rubric.value, rubric.reference, subject));
    const verdict = readVerdict(reply);
    if (verdict === null) return { ...base, passed: null, actual: `the judge gave no verdict: ${quote(reply)}` };
    return { ...base, passed: verdict.passed, actual: excerpt(verdict.reason, 600) };
  } catch (error) {
    return { ...base, passed: null, actual: `the judge could not answer: ${messageOf(error)}` };
  }
}
