'use server';

import { change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import { dismissLosses } from '@/services/system/gateway-reports';

export async function dismissLostCalls(): Promise<ActionResult<void>> {
  return change(dismissLosses(await requireActor()));
}
