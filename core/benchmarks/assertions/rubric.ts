import { z } from 'zod';
import { messageOf } from '@/core/errors';
import { excerpt } from '@/core/text';
import { type AssertionOutcome, type AssertionSubject, type Judge, JudgeFailure } from './assertion-kind';
import { EVIDENCE_BUDGET, evidenceOf } from './judge-evidence';
import { judgeRequest, readVerdicts } from './judge-exchange';
import { quote } from './text-search';

export const rubricSchema = z.strictObject({
  type: z.literal('rubric'),
  value: z.string().trim().min(1).describe('What must be true of the trial, in a sentence, for a model to judge'),
  reference: z.string().optional().describe('What a good answer looks like, as background for the judge'),
});

type Rubric = z.infer<typeof rubricSchema>;

/** A judge whose window cannot take this many characters is of no use. */
const LEAST_BUDGET = 4000;

interface Outcome extends Pick<AssertionOutcome, 'passed' | 'actual' | 'note'> {
  /** The judge replied without a verdict, so asking again may bring one. */
  is_missing?: boolean;
}

/** Asks about some of a trial's rubrics in one call. The evidence shrinks until the judge's window takes it. */
function askerFor(subject: AssertionSubject, judge: Judge): (rubrics: readonly Rubric[]) => Promise<Outcome[]> {
  let budget = EVIDENCE_BUDGET;
  return async function ask(rubrics): Promise<Outcome[]> {
    const evidence = evidenceOf(subject, budget);
    const request = judgeRequest(rubrics, evidence);
    const missing = (why: string): Outcome => ({
      passed: null,
      actual: `the judge gave no verdict: ${why}`,
      is_missing: true,
    });
    try {
      const reply = await judge(request);
      return readVerdicts(reply, rubrics.length, evidence).map((verdict) =>
        verdict === null
          ? missing(quote(reply))
          : {
              passed: verdict.passed,
              actual: excerpt(verdict.reason, 600),
              ...(evidence.cut && { note: evidence.cut }),
            },
      );
    } catch (error) {
      const kind = error instanceof JudgeFailure ? error.kind : null;
      if (kind === 'unfinished') return rubrics.map(() => missing(messageOf(error)));
      budget = Math.floor(Math.min(budget, request.prompt.length) / 2);
      if (kind === 'context' && budget >= LEAST_BUDGET) return ask(rubrics);
      return rubrics.map(() => ({ passed: null, actual: `the judge could not answer: ${messageOf(error)}` }));
    }
  };
}

async function judgeAll(rubrics: readonly Rubric[], subject: AssertionSubject, judge: Judge): Promise<Outcome[]> {
  const ask = askerFor(subject, judge);
  const outcomes = await ask(rubrics);
  // Asked about one rubric alone, a judge has less to write and no numbers to mix up.
  for (const [index, rubric] of rubrics.entries()) {
    if (!outcomes[index]?.is_missing) continue;
    const [again] = (await ask([rubric])) as [Outcome];
    outcomes[index] = again;
    // The trial stays unscored now, whatever further calls would bring.
    if (again.passed === null) break;
  }
  return outcomes;
}

/** One outcome for each rubric, from one call to the judge unless a verdict is missing from its reply. */
export async function checkRubrics(
  rubrics: readonly Rubric[],
  subject: AssertionSubject,
  judge: Judge | null,
): Promise<AssertionOutcome[]> {
  const outcomes = judge && rubrics.length > 0 ? await judgeAll(rubrics, subject, judge) : [];
  return rubrics.map(({ value }, index) => {
    const { is_missing: _, ...outcome } = outcomes[index] ?? { passed: null, actual: 'no judge was asked' };
    return { summary: excerpt(value, 100), expected: value, ...outcome };
  });
}
