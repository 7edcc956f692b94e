'use client';

import { type ReactNode, useMemo } from 'react';
import { FileDiffView } from '@/components/diff/file-diff-view';
import { Badge } from '@/components/ui/badge';
import { DownloadLink } from '@/components/ui/button';
import { describeFile, describeOmitted, diffOfChange } from '@/core/comparisons/changed-files';
import { formatBytes } from '@/core/format/number';
import { trialFileHref } from '@/core/links';
import type { ChangedFileView, FileChangesView } from '@/core/records/file-changes';
import { markBudget } from '@/core/skills/diff-text';

const OPEN_FILES = 5;
const OPEN_BYTES = 20_000;

/** A large file stays folded, unless there is no text to unfold. */
export function startsOpen(files: Array<ChangedFileView | undefined>, index: number): boolean {
  return index < OPEN_FILES && files.every((file) => (file?.after ?? file?.before ?? '').length <= OPEN_BYTES);
}

interface FileNoteProps {
  captureId: string;
  file: ChangedFileView;
  /** Names the trial among several. */
  side?: string;
}

/** What there is to say of one trial's file, and its download.  */
export function FileNote({ captureId, file, side }: FileNoteProps): ReactNode {
  return (
    <div className="flex min-h-7 items-center justify-between gap-3">
      <p className="min-w-0 wrap-anywhere">
        {side && (
          <span className="font-medium text-ink">
            The {side} {file.change} it.{' '}
          </span>
        )}
        {describeFile(file)}
      </p>
      {file.sha256 !== null && (
        <DownloadLink
          size="sm"
          href={trialFileHref(captureId, file.path)}
          aria-label={`Download ${side ? `the ${side}’s ` : ''}${file.path}`}
        >
          Download
        </DownloadLink>
      )}
    </div>
  );
}

function badgeOf({ link, size, change, sha256 }: ChangedFileView): string {
  if (link !== undefined) return 'Link';
  return sha256 === null && change !== 'deleted' ? `${formatBytes(size)}, not kept` : formatBytes(size);
}

interface ChangedFilesProps {
  captureId: string;
  changes: FileChangesView;
  /** No file starts out open. */
  folded?: boolean;
}

/** What a trial did to its folder, as a diff. */
export function ChangedFiles({ captureId, changes, folded }: ChangedFilesProps): ReactNode {
  const diffs = useMemo(() => {
    const budget = markBudget();
    return changes.files.map((file) => ({ file, diff: diffOfChange(file, budget) }));
  }, [changes]);
  const omitted = describeOmitted(changes);
  if (diffs.length === 0 && !omitted) return <p className="text-muted">The trial changed no file in its folder.</p>;
  return (
    <section aria-label="Changed files" className="@container divide-y overflow-clip rounded-lg border">
      {diffs.map(({ file, diff }, index) => (
        <FileDiffView
          key={file.path}
          file={diff}
          layout="unified"
          text={file.before === undefined ? undefined : file.after}
          defaultOpen={!folded && startsOpen([file], index)}
          badge={diff.binary && <Badge>{badgeOf(file)}</Badge>}
          note={<FileNote captureId={captureId} file={file} />}
        />
      ))}
      {omitted && <p className="px-4 py-2 text-muted">{omitted}</p>}
    </section>
  );
}
