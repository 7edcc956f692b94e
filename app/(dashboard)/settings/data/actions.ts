'use server';

import { attempt, change } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { Deletion, DeletionRequest } from '@/core/erasure/deletion';
import type { RetentionChange, RetentionRequest } from '@/core/erasure/retention';
import type { ReviewSchedule, ReviewScheduleRequest } from '@/core/review/review';
import { deleteCaptures } from '@/services/erasure/delete-captures';
import { queueRetention } from '@/services/erasure/retention';
import { setReviewSchedule } from '@/services/review/schedule-reviews';

export async function saveRetention(request: RetentionRequest): Promise<ActionResult<RetentionChange>> {
  return change(queueRetention(await requireActor(), request));
}

export async function saveReviewSchedule(request: ReviewScheduleRequest): Promise<ActionResult<ReviewSchedule>> {
  return change(setReviewSchedule(await requireActor(), request));
}

/** The page in view is not rendered again, since it may be that of what was deleted. */
export async function deleteData(request: DeletionRequest): Promise<ActionResult<Deletion>> {
  return attempt(deleteCaptures(await requireActor(), request));
}
