import { METRICS_CONTENT_TYPE } from '@/adapters/metrics/measure';
import { apiRoute } from '@/app/_server/api-route';
import { readMetrics } from '@/services/system/read-metrics';

const headers = { 'content-type': METRICS_CONTENT_TYPE };

export const GET = apiRoute(async ({ actor }) => new Response(await readMetrics(actor), { headers }));
