import { apiRoute } from '@/app/_server/api-route';
import { removeBudget } from '@/services/budgets/budgets';

export const DELETE = apiRoute<{ team: string }>(({ actor, params }) => removeBudget(actor, params.team));
