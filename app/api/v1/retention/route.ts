import { apiRoute } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/json-body';
import { listRetention, queueRetention } from '@/services/erasure/retention';

export const GET = apiRoute(async ({ actor }) => ({ items: await listRetention(actor) }));

export const POST = apiRoute(async ({ actor, request }) => queueRetention(actor, await jsonBody(request)));
