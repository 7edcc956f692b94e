import { SkillgaugeError } from '@/core/errors';
import { apiRoute } from './api-route';

export const unknownRoute = apiRoute(({ request }) => {
  const call = `${request.method} ${new URL(request.url).pathname}`;
  throw new SkillgaugeError('not_found', `There is no ${call}. /api/v1/openapi.json lists the API.`);
});
