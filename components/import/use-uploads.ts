import { useEffect, useRef, useState } from 'react';
import { useRefresh } from '@/components/ui/refresh';
import { apiErrorMessage } from '@/components/ui/use-fetched';
import { messageOf } from '@/core/errors';
import { addReport, emptyReport, type ImportReport } from '@/core/importers/report';
import type { Source } from './sources';

const NOT_SENT = 'It could not be read, or the server could not be reached.';

/** Sends the file as it is, straight from the disk. XMLHttpRequest, because fetch does not report upload progress. */
function uploadFile(
  file: File,
  query: Record<string, string>,
  onProgress: (sentBytes: number) => void,
): Promise<ImportReport> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', `/api/v1/captures?${new URLSearchParams(query)}`);
    request.setRequestHeader('content-type', 'application/octet-stream');
    request.responseType = 'json';
    request.upload.onprogress = (event) => onProgress(event.loaded);
    request.onerror = () => reject(new Error(NOT_SENT));
    request.onload = () => {
      if (request.status === 200 && request.response) resolve(request.response);
      else reject(new Error(apiErrorMessage(request.status, request.response)));
    };
    request.send(file);
  });
}

export interface Upload {
  id: number;
  source: Source;
  size: number;
  /** Null while it waits for its turn. */
  sent: number | null;
  /** Set once every file has been tried. */
  outcome?: { report: ImportReport; errors: string[]; failed: Source['files'] };
}

interface Uploads {
  uploads: Upload[];
  busy: boolean;
  add: (sources: Source[], team: string) => void;
  /** Sends the files that failed once more. */
  retry: (upload: Upload, team: string) => void;
  clear: () => void;
}

const sizeOf = (files: Source['files']): number => files.reduce((sum, { file }) => sum + file.size, 0);

/** Uploads files one after another, so that a conversation split over several arrives in order. */
export function useUploads(): Uploads {
  const refresh = useRefresh();
  const [uploads, setUploads] = useState<Upload[]>([]);
  const queue = useRef({ count: 0, last: Promise.resolve() });
  const busy = uploads.some(({ outcome }) => !outcome);

  useEffect(() => {
    if (!busy) return;
    const warn = (event: Event): void => event.preventDefault();
    window.addEventListener('beforeunload', warn);
    return () => window.removeEventListener('beforeunload', warn);
  }, [busy]);

  async function send({ id, size, source, outcome }: Upload, team: string): Promise<void> {
    const update = (change: Partial<Upload>): void =>
      setUploads((all) => all.map((upload) => (upload.id === id ? { ...upload, ...change } : upload)));
    const { folder } = source;
    const files = outcome?.failed ?? source.files;
    const report = emptyReport();
    if (outcome) addReport(report, outcome.report);
    const errors: string[] = [];
    const failed: Source['files'] = [];
    let before = size - sizeOf(files);
    for (const { path, file } of files) {
      update({ sent: before });
      const query = { file: path, ...(team && { team }), ...(folder && { in_folder: 'true' }) };
      try {
        addReport(report, await uploadFile(file, query, (sent) => update({ sent: before + sent })));
      } catch (error) {
        errors.push(folder ? `${path}: ${messageOf(error)}` : messageOf(error));
        failed.push({ path, file });
      }
      before += file.size;
    }
    update({ outcome: { report, errors, failed } });
    // A file that broke off keeps the captures before that point.
    if (report.imported + errors.length > 0) void refresh();
  }

  function add(sources: Source[], team: string): void {
    const added = sources.map((source) => {
      return { id: queue.current.count++, source, size: sizeOf(source.files), sent: null };
    });
    setUploads((all) => [...all, ...added]);
    for (const upload of added) queue.current.last = queue.current.last.then(() => send(upload, team));
  }

  function retry(upload: Upload, team: string): void {
    setUploads((all) => all.map((one) => (one.id === upload.id ? { ...one, sent: null, outcome: undefined } : one)));
    queue.current.last = queue.current.last.then(() => send(upload, team));
  }

  return { uploads, busy, add, retry, clear: () => setUploads([]) };
}
