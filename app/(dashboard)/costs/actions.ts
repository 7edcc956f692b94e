'use server';

import { change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { Budget } from '@/core/costs/budget';
import { removeBudget, setBudget } from '@/services/budgets/budgets';

export async function saveBudget(form: FormData): Promise<ActionResult<Budget>> {
  return change(setBudget(await requireActor(), { ...Object.fromEntries(form), stop: form.has('stop') }));
}

export async function deleteBudget(team: string): Promise<ActionResult<Budget>> {
  return change(removeBudget(await requireActor(), team));
}
