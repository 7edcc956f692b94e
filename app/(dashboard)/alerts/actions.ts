'use server';

import { change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { Alert } from '@/core/alerts/alert';
import { dismissAlert } from '@/services/alerts/list-alerts';

export async function dismiss(id: string): Promise<ActionResult<Alert>> {
  return change(dismissAlert(await requireActor(), id));
}
