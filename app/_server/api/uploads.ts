import type { ApiCall } from '@/app/_server/api-route';
import { requestBody } from '@/app/_server/request-body';
import { HTTP_STATUS } from '@/core/http-status';
import { encodeMessage } from '@/core/importers/otlp/protobuf';
import type { ImportLabels } from '@/core/importers/report';
import { importTraces } from '@/services/import/import-traces';
import { importUpload } from '@/services/import/import-upload';

const PROTOBUF = 'application/x-protobuf';

function labelsIn({ team, project, user }: ApiCall['query']): ImportLabels {
  return { team: team || undefined, project: project || undefined, user: user || undefined };
}

export async function receiveCaptures({ actor, request, query }: ApiCall): Promise<Response> {
  const options = { ...labelsIn(query), file: query.file || undefined, in_folder: query.in_folder === 'true' };
  const { report, fault } = await importUpload(actor, requestBody(request), options);
  if (!fault) return Response.json(report);
  const { code, message } = fault;
  return Response.json({ error: { code, message }, ...report }, { status: HTTP_STATUS[code] });
}

/** OTLP answers in the encoding of the request. */
function answer(request: Request, name: 'Response' | 'Refusal', message: object, status: number): Response {
  if (!request.headers.get('content-type')?.includes('protobuf')) return Response.json(message, { status });
  return new Response(Buffer.from(encodeMessage(name, message)), { status, headers: { 'content-type': PROTOBUF } });
}

export async function receiveTraces({ actor, request, query }: ApiCall): Promise<Response> {
  const { report, fault } = await importTraces(actor, requestBody(request), labelsIn(query));
  if (fault) {
    const { code, message } = fault;
    return answer(request, 'Refusal', { message, error: { code, message } }, HTTP_STATUS[code]);
  }
  const [first] = report.rejected;
  const partialSuccess = first && { rejectedSpans: String(report.rejected_count), errorMessage: first.reason };
  return answer(request, 'Response', { partialSuccess }, 200);
}
