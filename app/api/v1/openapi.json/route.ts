import { apiRoute } from '@/app/_server/api-route';
import { openApiDocument } from '@/app/_server/openapi/document';

export const GET = apiRoute(openApiDocument);
