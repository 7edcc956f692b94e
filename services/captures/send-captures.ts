import { gzipSync } from 'node:zlib';
import { callServer, type ServerAccess } from '@/adapters/server/call-server';
import { type KeyActor, keyActorAt } from '@/adapters/server/key-actor';
import type { BatchOutcome } from '@/core/captures/capture-batcher';
import type { ImportLabels } from '@/core/importers/report';
import { importReportSchema } from '@/core/importers/report-schema';
import type { CaptureRecord } from '@/core/records/record';
import { type PreparedLines, permitSending, prepareLines, type SendSettings } from './prepare-lines';

/** Asks the server whose key this is, and which of its teams keep usage only, unless the caller has just asked. */
export async function sendSettings(
  access: ServerAccess,
  labels: ImportLabels,
  asked?: KeyActor,
): Promise<SendSettings> {
  const sender = asked ?? (await keyActorAt(access));
  permitSending(sender, labels.team || sender.team);
  return { sender, labels };
}

export async function sendPrepared(
  access: ServerAccess,
  prepared: PreparedLines[],
  team: string | undefined,
): Promise<BatchOutcome> {
  const rejected = new Map<number, string>();
  const lines: { index: number; bytes: Buffer }[] = [];
  for (const [index, item] of prepared.entries()) {
    if ('reason' in item) rejected.set(index, item.reason);
    else for (const line of item.lines) lines.push({ index, bytes: Buffer.from(`${line}\n`) });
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

/** The way in which captures go to a team's server. Resolves once they are stored there. Safe to repeat. */
export async function sendCaptures(
  access: ServerAccess,
  records: CaptureRecord[],
  labels: ImportLabels = {},
  asked?: KeyActor,
): Promise<BatchOutcome> {
  const settings = await sendSettings(access, labels, asked);
  const prepared = records.map((record) => prepareLines(record, settings));
  return sendPrepared(access, prepared, labels.team);
}
