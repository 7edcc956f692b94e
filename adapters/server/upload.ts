import type { ImportLabels, ImportReport } from '@/core/importers/report';
import { importReportSchema } from '@/core/importers/report-schema';
import { callServer, type ServerAccess } from './call-server';

/** Sends anything that `import` reads to a team's server, and resolves once it is stored there. Safe to repeat. */
export function uploadCaptures(
  access: ServerAccess,
  content: string | Uint8Array,
  { team, project }: ImportLabels = {},
): Promise<ImportReport> {
  const body = { type: 'application/x-ndjson', content };
  return callServer(access, { path: 'api/v1/captures', query: { team, project }, body, answer: importReportSchema });
}
