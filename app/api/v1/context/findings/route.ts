import { apiRoute } from '@/app/_server/api-route';
import { getFindings } from '@/services/context/get-findings';

export const GET = apiRoute(({ actor, query }) => getFindings(actor, query));
