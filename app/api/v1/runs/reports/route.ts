import { apiRoute } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/json-body';
import { receiveRun } from '@/services/runs/receive-run';

export const POST = apiRoute(async ({ actor, request }) => receiveRun(actor, await jsonBody(request)));
