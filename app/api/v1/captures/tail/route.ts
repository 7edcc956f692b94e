import { apiRoute } from '@/app/_server/api-route';
import { tailCaptures } from '@/services/captures/tail/tail-captures';

export const GET = apiRoute(({ actor, query }) => tailCaptures(actor, query));
