'use server';

import { change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { PausedWork } from '@/core/backup/paused-work';
import { resumePaused } from '@/services/backup/paused-work';

export async function resumeRestoredWork(): Promise<ActionResult<PausedWork>> {
  return change(resumePaused(await requireActor()));
}
