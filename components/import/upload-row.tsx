import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { Progress } from '@/components/ui/progress';
import { StatusIcon } from '@/components/ui/tone';
import { formatBytes, formatCount, plural } from '@/core/format/number';
import type { ImportReport } from '@/core/importers/report';
import type { Upload } from './use-uploads';

type Outcome = NonNullable<Upload['outcome']>;

const SHOWN_REJECTIONS = 20;
const SHOWN_ERRORS = 3;

function Rejections({ report, folder }: { report: ImportReport; folder: boolean }): ReactNode {
  const { rejected, rejected_count } = report;
  const listing = (): string => rejected.map(({ file, line, reason }) => `${file}:${line}: ${reason}`).join('\n');
  return (
    <div className="mt-1.5 flex items-start rounded-md bg-warn-soft py-1 pr-1 pl-2.5 text-xs/5">
      <ul aria-label="Rejected lines" className="min-w-0 flex-1 py-1">
        {rejected.slice(0, SHOWN_REJECTIONS).map(({ file, line, reason }, index) => (
          <li key={index} className="wrap-anywhere">
            <span className="font-medium text-warn">{folder ? `${file}, line ${line}` : `Line ${line}`}:</span> {reason}
          </li>
        ))}
        {rejected_count > SHOWN_REJECTIONS && <li>…and {formatCount(rejected_count - SHOWN_REJECTIONS)} more</li>}
      </ul>
      <CopyButton label="Copy the rejected lines" text={listing} />
    </div>
  );
}

function Results({ outcome: { report, errors }, source }: { outcome: Outcome; source: Upload['source'] }): ReactNode {
  const { imported, duplicates, rejected_count, passed_over } = report;
  if (source.files.length === 0)
    return <p className="text-muted">It has no JSON or JSONL files, and no opencode database.</p>;
  const counts = [
    errors.length < source.files.length && `${plural(imported, 'capture')} imported`,
    duplicates > 0 && `${formatCount(duplicates)} already there`,
    rejected_count > 0 && `${plural(rejected_count, 'line')} rejected`,
    passed_over.length > 0 && `${plural(passed_over.length, 'unrelated file')} skipped`,
  ];
  return (
    <>
      <p className="text-muted">{counts.filter(Boolean).join(', ')}</p>
      {errors.slice(0, SHOWN_ERRORS).map((error) => (
        <p key={error} className="text-bad wrap-anywhere">
          {error}
        </p>
      ))}
      {errors.length > SHOWN_ERRORS && (
        <p className="text-bad">…and {plural(errors.length - SHOWN_ERRORS, 'more file')}</p>
      )}
      {rejected_count > 0 && <Rejections report={report} folder={source.folder} />}
    </>
  );
}

function Verdict({ report, errors }: Outcome): ReactNode {
  if (report.imported + report.duplicates === 0) return <StatusIcon tone="bad" label="Nothing imported" />;
  return report.rejected_count + errors.length > 0 ? (
    <StatusIcon tone="warn" label="Partly imported" />
  ) : (
    <StatusIcon tone="good" label="Imported" />
  );
}

function stage({ source, size, sent, outcome }: Upload): string {
  if (outcome) return `${source.folder ? `${plural(source.files.length, 'file')}, ` : ''}${formatBytes(size)}`;
  if (sent === null) return 'Waiting';
  return sent < size ? `${formatBytes(sent)} of ${formatBytes(size)}` : 'Storing';
}

export function UploadRow({ upload, onRetry }: { upload: Upload; onRetry: () => void }): ReactNode {
  const { source, size, sent, outcome } = upload;
  return (
    <li className="px-3 py-2.5">
      <div className="flex items-center gap-2">
        {outcome && <Verdict {...outcome} />}
        <span className="flex-1 truncate font-medium">{source.name}</span>
        <span className="text-xs whitespace-nowrap text-muted tabular-nums">{stage(upload)}</span>
      </div>
      <div role="status" className={outcome ? 'pl-6' : 'pt-2'}>
        {outcome ? (
          <Results outcome={outcome} source={source} />
        ) : (
          <Progress label={`Importing ${source.name}`} value={(sent ?? 0) / (size || 1)} />
        )}
      </div>
      {Boolean(outcome?.failed.length) && (
        <Button size="sm" className="mt-1.5 ml-6" onClick={onRetry}>
          Try again
        </Button>
      )}
    </li>
  );
}
