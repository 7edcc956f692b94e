import { apiRoute } from '@/app/_server/api-route';
import { forecastCosts } from '@/services/costs/forecast-costs';

export const GET = apiRoute(({ actor, query }) => forecastCosts(actor, query));
