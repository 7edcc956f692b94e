import { apiRoute } from '@/app/_server/api-route';
import { getCosts } from '@/services/costs/get-costs';
import { costQuery } from './cost-query';

export const GET = apiRoute((call) => getCosts(call.actor, costQuery(call)));
