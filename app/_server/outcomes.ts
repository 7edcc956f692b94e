import { refresh } from 'next/cache';
import { notFound } from 'next/navigation';
import type { ActionResult } from '@/components/ui/use-action';
import { explainError } from '@/core/database-errors';
import { isSkillgaugeError } from '@/core/errors';
import { describeProblems } from '@/core/field-problems';

/** Turns a service's refusal into a message that a page can show. Anything else is logged by Next. */
export async function attempt<Value>(work: Promise<Value>): Promise<ActionResult<Value>> {
  try {
    return { value: await work };
  } catch (thrown) {
    const error = explainError(thrown);
    if (!isSkillgaugeError(error)) throw thrown;
    const { message, problems } = error;
    return problems ? { error: describeProblems(problems), problems } : { error: message };
  }
}

/** For a server action that changes something: the page in view is rendered again once it has. */
export async function change<Value>(work: Promise<Value>): Promise<ActionResult<Value>> {
  const result = await attempt(work);
  if (result.error === undefined) refresh();
  return result;
}

/** For the one thing that a page is about. What the actor may not read looks the same as what does not exist. */
export async function orNotFound<Value>(work: Promise<Value>): Promise<Value> {
  try {
    return await work;
  } catch (error) {
    if (isSkillgaugeError(error) && ['not_found', 'forbidden'].includes(error.code)) notFound();
    throw error;
  }
}
