import { apiRoute } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/json-body';
import { receiveRun } from '@/services/running/receive-run';

export const POST = apiRoute(async ({ actor, request }) => receiveRun(actor, await jsonBody(request)));
