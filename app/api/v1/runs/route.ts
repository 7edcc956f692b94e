import { apiRoute } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/json-body';
import { listRuns } from '@/services/runs/list-runs';
import { type QueueRunInput, queueRun } from '@/services/runs/queue-run';

export const GET = apiRoute(({ actor, query }) => listRuns(actor, query));

export const POST = apiRoute(async ({ actor, request }) => queueRun(actor, (await jsonBody(request)) as QueueRunInput));
