import { apiRoute } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/json-body';
import { listBudgets, setBudget } from '@/services/budgets/budgets';

export const GET = apiRoute(({ actor }) => listBudgets(actor));

export const POST = apiRoute(async ({ actor, request }) => setBudget(actor, await jsonBody(request)));
