import { apiRoute } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/json-body';
import { recordGatewayReports } from '@/services/system/gateway-reports';

export const POST = apiRoute(async ({ actor, request }) => recordGatewayReports(actor, await jsonBody(request)));
