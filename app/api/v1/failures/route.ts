import { apiRoute } from '@/app/_server/api-route';
import { listFailureGroups } from '@/services/failures/list-failure-groups';

export const GET = apiRoute(async ({ actor, query }) => ({ items: await listFailureGroups(actor, query) }));
