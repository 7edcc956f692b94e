import { jsonBody } from '@/app/_server/request-body';
import {
  reviewRequestSchema,
  reviewScheduleRequestSchema,
  reviewScheduleSchema,
  reviewSchema,
} from '@/core/review/review';
import { cancelReview, getReview, listReviews, reviewQuerySchema } from '@/services/review/get-review';
import { listReviewSchedules, setReviewSchedule } from '@/services/review/schedule-reviews';
import { queueReview } from '@/services/review/start-review';
import { type Operation, operation } from './operation';
import { listOf, time } from './shapes';

const review = reviewSchema.extend({ created_at: time });

export const REVIEW_OPERATIONS: Operation[] = [
  operation('get', '/api/v1/reviews', {
    id: 'listReviews',
    summary: 'Reviews of sessions, newest first',
    query: reviewQuerySchema,
    answer: listOf(review),
    handler: async ({ actor, query }) => ({ items: await listReviews(actor, query) }),
  }),
  operation('post', '/api/v1/reviews', {
    id: 'queueReview',
    summary: 'Have a model mark corrections in unread turns; poll the review until it is no longer queued or running',
    body: reviewRequestSchema,
    answer: review,
    handler: async ({ actor, request }) => queueReview(actor, await jsonBody(request)),
  }),
  operation('get', '/api/v1/reviews/{id}', {
    id: 'getReview',
    summary: 'One review, with its progress and its cost',
    answer: review,
    handler: ({ actor, params }) => getReview(actor, params.id),
  }),
  operation('post', '/api/v1/reviews/{id}/cancel', {
    id: 'cancelReview',
    summary: 'Stop a review. What it has found stays',
    answer: review,
    handler: ({ actor, params }) => cancelReview(actor, params.id),
  }),
  operation('get', '/api/v1/review-schedules', {
    id: 'listReviewSchedules',
    summary: "Each team's daily review",
    answer: listOf(reviewScheduleSchema),
    handler: async ({ actor }) => ({ items: await listReviewSchedules(actor) }),
  }),
  operation('post', '/api/v1/review-schedules', {
    id: 'setReviewSchedule',
    summary: "Turn a team's daily review on or off",
    body: reviewScheduleRequestSchema,
    answer: reviewScheduleSchema,
    handler: async ({ actor, request }) => setReviewSchedule(actor, await jsonBody(request)),
  }),
];
