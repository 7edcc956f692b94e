import { apiRoute } from '@/app/_server/api-route';
import { whatIf } from '@/services/costs/what-if';

export const GET = apiRoute(({ actor, query }) => whatIf(actor, { on: '', ...query }));
