import { apiRoute } from '@/app/_server/api-route';
import { pageFailureGroups } from '@/services/failures/list-failure-groups';

export const GET = apiRoute(({ actor, query }) => pageFailureGroups(actor, query));
