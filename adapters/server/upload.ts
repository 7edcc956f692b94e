import { gzipSync } from 'node:zlib';
import type { CaptureRecord } from '@/core/capture/record';
import type { ImportLabels, ImportReport } from '@/core/importers/report';
import { importReportSchema } from '@/core/importers/report-schema';
import { maskSecrets } from '@/core/secrets/mask';
import { withStreamsMasked } from '@/core/secrets/mask-stream';
import { callServer, type ServerAccess } from './call-server';

/**
 * The one way in which captures go to a team's server: a line each, masked before they leave this machine. Resolves once
 * they are stored there. Safe to repeat.
 */
export function uploadCaptures(
  access: ServerAccess,
  records: CaptureRecord[],
  { team, project }: ImportLabels = {},
): Promise<ImportReport> {
  const lines = records.map((record) => `${maskSecrets(JSON.stringify(withStreamsMasked(record)))}\n`);
  const body = { type: 'application/x-ndjson', content: gzipSync(lines.join(''), { level: 1 }) };
  return callServer(access, { path: 'api/v1/captures', query: { team, project }, body, answer: importReportSchema });
}
