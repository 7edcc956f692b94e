import { apiRoute } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/json-body';
import { pageLoops } from '@/services/loops/get-loop';
import { type QueueLoopInput, queueLoop } from '@/services/loops/queue-loop';

export const GET = apiRoute(({ actor, query }) => pageLoops(actor, query));

export const POST = apiRoute(async ({ actor, request }) =>
  queueLoop(actor, (await jsonBody(request)) as QueueLoopInput),
);
