import type { Bytes } from '@/adapters/files/byte-stream';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import type { Importer } from '@/core/importers/importer';
import { UNKNOWN_FORMAT } from '@/core/importers/input-reader';
import { traceRequests } from '@/core/importers/otlp/trace-request';
import type { ImportLabels } from '@/core/importers/report';
import { TOO_LARGE } from '@/core/importers/split/splitter';
import { importUpload, type UploadOutcome } from './import-upload';

/** Protobuf's JSON leaves out an empty list, so here `{}` is a request too. */
const onlyTraceRequests: Importer = {
  ...traceRequests,
  recognises: (entry) => traceRequests.recognises(entry) || Object.keys(entry).length === 0,
};

/** Imports one OTLP export request. A body that is not one fails as a whole, whereas a bad span is only rejected. */
export async function importTraces(actor: Actor, body: Bytes, labels: ImportLabels): Promise<UploadOutcome> {
  const outcome = await importUpload(actor, body, { ...labels, importers: [onlyTraceRequests] });
  const [first] = outcome.report.rejected;
  if (outcome.fault || outcome.recognised || !first) return outcome;
  const reason =
    first.reason === UNKNOWN_FORMAT ? 'Not an OTLP trace request: it has no "resourceSpans".' : first.reason;
  const code = first.reason === TOO_LARGE ? 'too_large' : 'invalid';
  return { ...outcome, fault: new SkillgaugeError(code, reason) };
}
