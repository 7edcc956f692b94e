import { Readable } from 'node:stream';
import { listInputFiles } from '@/adapters/files/input-files';
import type { Actor } from '@/core/access/actor';
import type { ImportLabels, ImportReport } from '@/core/importers/report';
import { getCosts } from '@/services/costs/get-costs';
import { databaseDestination } from '@/services/import/database-destination';
import { importFiles } from '@/services/import/import-files';
import { importUpload, type UploadOptions, type UploadOutcome } from '@/services/import/import-upload';

export function importPaths(actor: Actor, paths: string[], labels?: ImportLabels): Promise<ImportReport> {
  return importFiles(databaseDestination(actor, labels), listInputFiles(paths));
}

export function upload(actor: Actor, body: string | Uint8Array, options?: UploadOptions): Promise<UploadOutcome> {
  return importUpload(actor, Readable.from([Buffer.from(body)]), options);
}

export async function totals(actor: Actor): Promise<Awaited<ReturnType<typeof getCosts>>['total']> {
  return (await getCosts(actor, {})).total;
}
