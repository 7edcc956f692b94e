import { jsonBody } from '@/app/_server/request-body';
import { draftRequestSchema, draftSchema } from '@/core/drafts/draft';
import { cancelDraft, draftQuerySchema, getDraft, listDrafts } from '@/services/drafts/get-draft';
import { queueDraft } from '@/services/drafts/start-draft';
import { type Operation, operation } from './operation';
import { listOf, time } from './shapes';

const draft = draftSchema.extend({ created_at: time });

export const DRAFT_OPERATIONS: Operation[] = [
  operation('get', '/api/v1/drafts', {
    id: 'listDrafts',
    summary: "Drafts of skills' tests, newest first",
    query: draftQuerySchema,
    answer: listOf(draft),
    handler: async ({ actor, query }) => ({ items: await listDrafts(actor, query) }),
  }),
  operation('post', '/api/v1/drafts', {
    id: 'queueDraft',
    summary:
      'Have a model write and try a benchmark for a skill; poll the draft until it is no longer queued or running',
    body: draftRequestSchema,
    answer: draft,
    handler: async ({ actor, request }) => queueDraft(actor, await jsonBody(request)),
  }),
  operation('get', '/api/v1/drafts/{id}', {
    id: 'getDraft',
    summary: "One draft, with each test's outcome",
    answer: draft,
    handler: ({ actor, params }) => getDraft(actor, params.id),
  }),
  operation('post', '/api/v1/drafts/{id}/cancel', {
    id: 'cancelDraft',
    summary: 'Stop a draft. The same request continues it',
    answer: draft,
    handler: ({ actor, params }) => cancelDraft(actor, params.id),
  }),
];
