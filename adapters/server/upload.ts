import { request } from 'undici';
import { type ErrorCode, messageOf, SkillgaugeError } from '@/core/errors';
import { type ImportLabels, type ImportReport, importReportSchema } from '@/core/importers/report';
import { asObject, asText, tryParseJson } from '@/core/json';

export interface ServerAccess {
  server: string;
  key: string;
}

const REFUSALS: Record<number, ErrorCode> = {
  400: 'invalid',
  401: 'unauthenticated',
  403: 'forbidden',
  404: 'not_found',
  413: 'too_large',
};

function capturesUrl(server: string, labels: ImportLabels): URL {
  if (!/^https?:\/\//i.test(server) || !URL.canParse(server)) {
    throw new SkillgaugeError('invalid', '--server must be a URL such as https://skillgauge.example.com.');
  }
  const url = new URL('api/v1/captures', server.endsWith('/') ? server : `${server}/`);
  if (labels.team) url.searchParams.set('team', labels.team);
  if (labels.project) url.searchParams.set('project', labels.project);
  return url;
}

/** Sends anything that `import` reads to a team's server, and resolves once it is stored there. Safe to repeat. */
export async function uploadCaptures(
  { server, key }: ServerAccess,
  body: string | Uint8Array,
  labels: ImportLabels = {},
): Promise<ImportReport> {
  const url = capturesUrl(server, labels);
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/x-ndjson' };
  const { status, answer } = await request(url, { method: 'POST', headers, body })
    .then(async (response) => ({ status: response.statusCode, answer: tryParseJson(await response.body.text()) }))
    .catch((error: NodeJS.ErrnoException) => {
      const reason = messageOf(error) || error.code;
      throw new SkillgaugeError('unavailable', `Cannot reach ${url.origin}: ${reason}`, { cause: error });
    });
  const report = importReportSchema.safeParse(answer);
  if (status === 200 && report.success) return report.data;
  const reason = asText(asObject(asObject(answer).error).message) ?? 'Is it a Skillgauge server?';
  throw new SkillgaugeError(REFUSALS[status] ?? 'unavailable', `${url.origin} answered ${status}. ${reason}`);
}
