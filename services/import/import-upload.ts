import type { Bytes } from '@/adapters/files/byte-stream';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { plural } from '@/core/format/number';
import { isUnrelated } from '@/core/importers/folder-files';
import type { Importer } from '@/core/importers/importer';
import {
  addPassedOver,
  addRejections,
  emptyFileReport,
  emptyReport,
  type ImportLabels,
  type ImportReport,
} from '@/core/importers/report';
import { LIMITS } from '@/core/limits';
import { CaptureSink } from './capture-sink';
import { databaseDestination } from './destination';
import { finishImport } from './finish-import';
import { openInput, readInput } from './read-input';

export interface UploadOptions extends ImportLabels {
  /** The name under which its lines are reported. */
  file?: string;
  /** It was found in a folder that the user chose, so it is skipped without an error if it holds no captures. */
  in_folder?: boolean;
  limit?: number;
  /** The formats to take, if not all. */
  importers?: Importer[];
}

export interface UploadOutcome {
  report: ImportReport;
  /** Something in it was in a known format. */
  recognised: boolean;
  /** Why the upload was not read to its end. What came before is stored. */
  fault: SkillgaugeError | null;
}

/** Imports a request's body as it arrives, and resolves once it is stored. */
export async function importUpload(
  actor: Actor,
  body: Bytes,
  { file = 'upload', in_folder, limit = LIMITS.uploadBytes, importers, ...labels }: UploadOptions = {},
): Promise<UploadOutcome> {
  const sink = new CaptureSink(databaseDestination(actor, labels), emptyReport());
  const fileReport = emptyFileReport(file);
  const input = await openInput(body, { importers, name: file });
  const fault = await readInput(sink, fileReport, input, { limit });
  await sink.drain();
  await finishImport(sink.report.imported);
  if (in_folder && !fault && isUnrelated(file, input.reader)) addPassedOver(sink.report, file);
  else addRejections(sink.report, fileReport);
  const kept = `Kept ${plural(fileReport.accepted, 'capture')} from before that point; sending them again adds nothing.`;
  return {
    report: sink.report,
    recognised: input.reader.recognised > 0,
    fault: fault && new SkillgaugeError(fault.code, `${fault.message} ${kept}`),
  };
}
