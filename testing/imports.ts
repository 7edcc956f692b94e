import { Readable } from 'node:stream';
import { onTestFinished } from 'vitest';
import { listInputFiles } from '@/adapters/files/input-files';
import type { Actor } from '@/core/access/actor';
import type { ImportLabels, ImportReport } from '@/core/importers/report';
import { getCosts } from '@/services/costs/get-costs';
import { databaseDestination } from '@/services/import/destination';
import { importFiles } from '@/services/import/import-files';
import { importUpload, type UploadOptions, type UploadOutcome } from '@/services/import/import-upload';
import { watchPaths } from '@/services/import/watch-paths';

export function importPaths(actor: Actor, paths: string[], labels?: ImportLabels): Promise<ImportReport> {
  return importFiles(databaseDestination(actor, labels), listInputFiles(paths));
}

/** Follows these paths until the test ends. */
export function watch(actor: Actor, paths: string[]): void {
  const stop = new AbortController();
  const options = { signal: stop.signal, onReport: () => {}, onOutage: () => {}, intervalMs: 50 };
  const watching = watchPaths(databaseDestination(actor), paths, options);
  onTestFinished(() => {
    stop.abort();
    return watching;
  });
}

export function upload(actor: Actor, body: string | Uint8Array, options?: UploadOptions): Promise<UploadOutcome> {
  return importUpload(actor, Readable.from([Buffer.from(body)]), options);
}

export async function totals(actor: Actor): Promise<Awaited<ReturnType<typeof getCosts>>['total']> {
  return (await getCosts(actor, {})).total;
}
