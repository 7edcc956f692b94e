import { gzipSync } from 'node:zlib';
import { callServer, type ServerAccess } from '@/adapters/server/call-server';
import { type KeyActor, keyActorAt } from '@/adapters/server/key-actor';
import { spelledAs } from '@/core/access/team-name';
import type { BatchOutcome } from '@/core/captures/capture-batcher';
import { messageOf } from '@/core/errors';
import { linesOfCapture } from '@/core/importers/capture-lines';
import type { ImportLabels } from '@/core/importers/report';
import { importReportSchema } from '@/core/importers/report-schema';
import { type CaptureRecord, withLabels } from '@/core/records/record';
import { authorize } from '@/services/authorize';
import { maskedJson } from './masked-json';

/**
 * The one way in which captures go to a team's server. Which teams keep usage only is asked for each batch, unless the
 * caller has just asked. Resolves once they are stored there. Safe to repeat.
 */
export async function sendCaptures(
  access: ServerAccess,
  records: CaptureRecord[],
  { team, ...labels }: ImportLabels = {},
  asked?: KeyActor,
): Promise<BatchOutcome> {
  const sender = asked ?? (await keyActorAt(access));
  const permit = (name: string): void => authorize(sender, 'ingest', spelledAs(name, Object.keys(sender.roles)));
  permit(team || sender.team);
  const rejected = new Map<number, string>();
  const lines: { index: number; bytes: Buffer }[] = [];
  for (const [index, record] of records.entries()) {
    try {
      const owner = team || record.team || sender.team;
      // Checked before sending: the server would refuse the record, and does not tell us whether that team stores
      // content.
      permit(owner);
      const json = maskedJson(withLabels(record, labels), owner, sender.usage_only);
      for (const line of linesOfCapture(json)) lines.push({ index, bytes: Buffer.from(`${line}\n`) });
    } catch (error) {
      rejected.set(index, messageOf(error));
    }
  }
  if (lines.length === 0) return { imported: 0, duplicates: 0, rejected };
  const content = gzipSync(Buffer.concat(lines.map(({ bytes }) => bytes)), { level: 1 });
  const body = { type: 'application/x-ndjson', content };
  const report = await callServer(access, {
    path: 'api/v1/captures',
    query: { team },
    body,
    answer: importReportSchema,
  });
  for (const { line, reason } of report.rejected) {
    const sent = lines[line - 1];
    if (!sent) throw new Error(reason);
    rejected.set(sent.index, reason);
  }
  return { imported: report.imported, duplicates: report.duplicates, rejected };
}
