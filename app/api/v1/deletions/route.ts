import { apiRoute } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/json-body';
import { deleteCaptures } from '@/services/erasure/delete-captures';

export const POST = apiRoute(async ({ actor, request }) => deleteCaptures(actor, await jsonBody(request)));
