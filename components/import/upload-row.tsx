import type { ReactNode } from 'react';
import { CopyButton } from '@/components/ui/copy-button';
import { Progress } from '@/components/ui/progress';
import { StatusIcon } from '@/components/ui/status-icon';
import { formatBytes, formatCount, plural } from '@/core/format/number';
import type { ImportReport } from '@/core/importers/report';
import { isFinished, type Upload } from './use-uploads';

const SHOWN_REJECTIONS = 20;

function Outcome({ report }: { report: ImportReport }): ReactNode {
  const { imported, duplicates, rejected, rejected_count } = report;
  const counts = [
    `${plural(imported, 'capture')} imported`,
    duplicates > 0 && `${formatCount(duplicates)} already there`,
    rejected_count > 0 && `${plural(rejected_count, 'line')} rejected`,
  ];
  const listing = (): string => rejected.map(({ file, line, reason }) => `${file}:${line}: ${reason}`).join('\n');
  return (
    <>
      <p className="text-muted">{counts.filter(Boolean).join(', ')}</p>
      {rejected.length > 0 && (
        <div className="mt-1.5 flex items-start rounded-md bg-warn-soft py-1 pr-1 pl-2.5 text-xs/5">
          <ul aria-label="Rejected lines" className="min-w-0 flex-1 py-1">
            {rejected.slice(0, SHOWN_REJECTIONS).map(({ line, reason }, index) => (
              <li key={index} className="wrap-anywhere">
                <span className="font-medium text-warn">Line {line}:</span> {reason}
              </li>
            ))}
            {rejected_count > SHOWN_REJECTIONS && <li>…and {formatCount(rejected_count - SHOWN_REJECTIONS)} more</li>}
          </ul>
          <CopyButton label="Copy the rejected lines" text={listing} />
        </div>
      )}
    </>
  );
}

function Verdict({ report }: { report: ImportReport | undefined }): ReactNode {
  const kept = report ? report.imported + report.duplicates : 0;
  if (kept === 0) return <StatusIcon tone="bad" label="Nothing imported" />;
  return report?.rejected_count ? (
    <StatusIcon tone="warn" label="Partly imported" />
  ) : (
    <StatusIcon tone="good" label="Imported" />
  );
}

function stage({ file, sent }: Upload): string {
  if (sent === null) return 'Waiting';
  return sent < file.size ? `${formatBytes(sent)} of ${formatBytes(file.size)}` : 'Storing';
}

export function UploadRow({ upload }: { upload: Upload }): ReactNode {
  const { file, sent, report, error } = upload;
  const finished = isFinished(upload);
  return (
    <li className="px-3 py-2.5">
      <div className="flex items-center gap-2">
        {finished && <Verdict report={report} />}
        <span className="flex-1 truncate font-medium">{file.name}</span>
        <span className="text-xs whitespace-nowrap text-muted tabular-nums">
          {finished ? formatBytes(file.size) : stage(upload)}
        </span>
      </div>
      <div role="status" className={finished ? 'pl-6' : 'pt-2'}>
        {!finished && <Progress label={`Importing ${file.name}`} value={(sent ?? 0) / (file.size || 1)} />}
        {report && <Outcome report={report} />}
        {error && <p className="text-bad wrap-anywhere">{error}</p>}
      </div>
    </li>
  );
}
