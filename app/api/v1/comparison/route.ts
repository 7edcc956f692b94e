import { apiRoute } from '@/app/_server/api-route';
import { parseInput } from '@/core/parse-input';
import { compareRuns, comparisonQuerySchema } from '@/services/comparisons/compare-runs';

export const GET = apiRoute(({ actor, query }) => compareRuns(actor, parseInput(comparisonQuerySchema, query)));
