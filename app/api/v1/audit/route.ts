import { apiRoute } from '@/app/_server/api-route';
import { listAudit } from '@/services/audit/list-audit';

export const GET = apiRoute(({ actor, query }) => listAudit(actor, query));
