import { useRouter } from 'next/navigation';
import { useEffect, useRef, useState } from 'react';
import { messageOf } from '@/core/errors';
import type { ImportReport } from '@/core/importers/report';
import { uploadFile } from './upload-file';

export interface Upload {
  id: number;
  file: File;
  /** Null while it waits for its turn. */
  sent: number | null;
  report?: ImportReport;
  error?: string;
}

export function isFinished({ report, error }: Upload): boolean {
  return report !== undefined || error !== undefined;
}

interface Uploads {
  uploads: Upload[];
  busy: boolean;
  add: (files: File[], team: string) => void;
  clear: () => void;
}

/** Uploads files one after another, so that a conversation split over several arrives in order. */
export function useUploads(): Uploads {
  const router = useRouter();
  const [uploads, setUploads] = useState<Upload[]>([]);
  const queue = useRef({ count: 0, last: Promise.resolve() });
  const busy = !uploads.every(isFinished);

  useEffect(() => {
    if (!busy) return;
    const warn = (event: Event): void => event.preventDefault();
    window.addEventListener('beforeunload', warn);
    return () => window.removeEventListener('beforeunload', warn);
  }, [busy]);

  async function send({ id, file }: Upload, team: string): Promise<void> {
    const update = (change: Partial<Upload>): void =>
      setUploads((all) => all.map((upload) => (upload.id === id ? { ...upload, ...change } : upload)));
    update({ sent: 0 });
    try {
      const report = await uploadFile(file, team, (sent) => update({ sent }));
      update({ report });
      if (report.imported > 0) router.refresh();
    } catch (error) {
      update({ error: messageOf(error) });
    }
  }

  function add(files: File[], team: string): void {
    const added = files.map((file) => ({ id: queue.current.count++, file, sent: null }));
    setUploads((all) => [...all, ...added]);
    for (const upload of added) queue.current.last = queue.current.last.then(() => send(upload, team));
  }

  return { uploads, busy, add, clear: () => setUploads([]) };
}
