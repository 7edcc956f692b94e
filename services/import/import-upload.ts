import type { Bytes } from '@/adapters/files/byte-stream';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { plural } from '@/core/format/number';
import { addRejections, emptyReport, emptyTally, type ImportLabels, type ImportReport } from '@/core/importers/report';
import { LIMITS } from '@/core/limits';
import { CaptureSink } from './capture-sink';
import { databaseDestination } from './database-destination';
import { openInput, readInput } from './read-input';

export interface UploadOptions extends ImportLabels {
  /** The name under which its lines are reported. */
  file?: string;
  limit?: number;
}

export interface UploadOutcome {
  report: ImportReport;
  /** Why the upload was not read to its end. What came before is stored. */
  fault: SkillgaugeError | null;
}

/** Imports a request's body as it arrives, and resolves once it is stored. */
export async function importUpload(
  actor: Actor,
  body: Bytes,
  { file = 'upload', limit = LIMITS.uploadBytes, ...labels }: UploadOptions = {},
): Promise<UploadOutcome> {
  const sink = new CaptureSink(databaseDestination(actor, labels), emptyReport());
  const tally = emptyTally(file);
  const fault = await readInput(sink, tally, await openInput(body), { limit });
  await sink.drain();
  addRejections(sink.report, tally);
  const kept = `Kept ${plural(tally.accepted, 'capture')} from before that point; sending them again adds nothing.`;
  return { report: sink.report, fault: fault && new SkillgaugeError(fault.code, `${fault.message} ${kept}`) };
}
