import { apiRoute } from '@/app/_server/api-route';
import { usageOnlyTeams } from '@/services/teams/usage-only';

export const GET = apiRoute(async ({ actor }) => ({ ...actor, usage_only: await usageOnlyTeams(actor) }));
