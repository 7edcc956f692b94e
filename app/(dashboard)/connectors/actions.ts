'use server';

import { change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import { checkConnectors } from '@/services/connectors/check-connectors';

/** It takes no argument, so all that it can dial is what `skillgauge.yaml` names. */
export async function checkNow(): Promise<ActionResult<number>> {
  return change(checkConnectors(await requireActor()).then((checks) => checks.length));
}
