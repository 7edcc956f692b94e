import { apiRoute } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/json-body';
import { annotateCapture } from '@/services/captures/annotations';

export const POST = apiRoute<{ id: string }>(async ({ actor, params, request }) =>
  annotateCapture(actor, params.id, await jsonBody(request)),
);
