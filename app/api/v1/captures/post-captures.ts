import { apiRoute } from '@/app/_server/api-route';
import { requestBody } from '@/app/_server/request-body';
import { HTTP_STATUS } from '@/core/http-status';
import { importUpload } from '@/services/import/import-upload';

export const POST = apiRoute(async ({ actor, request, query }) => {
  const [team, project, file] = [query.team, query.project, query.file].map((value) => value || undefined);
  const in_folder = query.in_folder === 'true';
  const { report, fault } = await importUpload(actor, requestBody(request), { team, project, file, in_folder });
  if (!fault) return report;
  const { code, message } = fault;
  return Response.json({ error: { code, message }, ...report }, { status: HTTP_STATUS[code] });
});
