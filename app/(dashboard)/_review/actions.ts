'use server';

import { attempt } from '@/app/_server/outcomes';
import { requireActor } from '@/app/_server/require-actor';
import type { ActionResult } from '@/components/ui/use-action';
import type { Review, ReviewRequest } from '@/core/review/review';
import type { Estimate } from '@/core/runs/estimate';
import { cancelReview } from '@/services/review/get-review';
import { estimateReview, queueReview } from '@/services/review/start-review';

export async function estimateReviewCost(request: ReviewRequest): Promise<ActionResult<Estimate>> {
  return attempt(estimateReview(await requireActor(), request));
}

export async function startReview(request: ReviewRequest): Promise<ActionResult<Review>> {
  return attempt(queueReview(await requireActor(), request));
}

export async function stopReview(id: string): Promise<ActionResult<Review>> {
  return attempt(cancelReview(await requireActor(), id));
}
