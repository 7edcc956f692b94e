import { useRouter } from 'next/navigation';
import { useEffect, useRef, useState } from 'react';
import { messageOf } from '@/core/errors';
import { addReport, emptyReport, type ImportReport } from '@/core/importers/report';
import type { Source } from './sources';
import { uploadFile } from './upload-file';

export interface Upload {
  id: number;
  source: Source;
  size: number;
  /** Null while it waits for its turn. */
  sent: number | null;
  /** Set once every file has been tried. */
  outcome?: { report: ImportReport; errors: string[] };
}

interface Uploads {
  uploads: Upload[];
  busy: boolean;
  add: (sources: Source[], team: string) => void;
  clear: () => void;
}

/** Uploads files one after another, so that a conversation split over several arrives in order. */
export function useUploads(): Uploads {
  const router = useRouter();
  const [uploads, setUploads] = useState<Upload[]>([]);
  const queue = useRef({ count: 0, last: Promise.resolve() });
  const busy = uploads.some(({ outcome }) => !outcome);

  useEffect(() => {
    if (!busy) return;
    const warn = (event: Event): void => event.preventDefault();
    window.addEventListener('beforeunload', warn);
    return () => window.removeEventListener('beforeunload', warn);
  }, [busy]);

  async function send({ id, source: { files, folder } }: Upload, team: string): Promise<void> {
    const update = (change: Partial<Upload>): void =>
      setUploads((all) => all.map((upload) => (upload.id === id ? { ...upload, ...change } : upload)));
    const report = emptyReport();
    const errors: string[] = [];
    let before = 0;
    for (const { path, file } of files) {
      update({ sent: before });
      const query = { file: path, ...(team && { team }), ...(folder && { in_folder: 'true' }) };
      try {
        addReport(report, await uploadFile(file, query, (sent) => update({ sent: before + sent })));
      } catch (error) {
        errors.push(folder ? `${path}: ${messageOf(error)}` : messageOf(error));
      }
      before += file.size;
    }
    update({ outcome: { report, errors } });
    // A file that broke off keeps the captures before that point.
    if (report.imported + errors.length > 0) router.refresh();
  }

  function add(sources: Source[], team: string): void {
    const added = sources.map((source) => {
      const size = source.files.reduce((sum, { file }) => sum + file.size, 0);
      return { id: queue.current.count++, source, size, sent: null };
    });
    setUploads((all) => [...all, ...added]);
    for (const upload of added) queue.current.last = queue.current.last.then(() => send(upload, team));
  }

  return { uploads, busy, add, clear: () => setUploads([]) };
}
