'use client';

import clsx from 'clsx';
import { ChevronsUpDown } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Badge } from '@/components/ui/badge';
import { Disclosure } from '@/components/ui/disclosure';
import { formatCount, plural } from '@/core/format/number';
import { pairLines, type Stretch, stretchesOf } from '@/core/skills/diff-layout';
import { type DiffLine, describeModeChange, type FileDiff } from '@/core/skills/skill-diff';

export const DIFF_LAYOUTS = ['split', 'unified'] as const;
type DiffLayout = (typeof DIFF_LAYOUTS)[number];

const LOOKS = {
  context: { sign: ' ', fill: '', Mark: 'span', mark: '' },
  removed: { sign: '−', fill: 'bg-bad-soft', Mark: 'del', mark: 'bg-bad/20' },
  added: { sign: '+', fill: 'bg-good-soft', Mark: 'ins', mark: 'bg-good/20' },
} as const;

interface LineProps {
  line: DiffLine | null;
  numbers: Array<'old_line' | 'new_line'>;
  className?: string;
}

function Line({ line, numbers, className }: LineProps): ReactNode {
  if (!line) return <div className={clsx('bg-subtle @max-xl:hidden', className)} />;
  const { sign, fill, Mark, mark } = LOOKS[line.kind];
  return (
    <div data-line={line.kind} className={clsx('flex min-w-0', fill, className)}>
      {numbers.map((key) => (
        <span key={key} className="w-9 shrink-0 text-right text-muted select-none">
          {line[key]}
        </span>
      ))}
      <span className="w-6 shrink-0 text-center text-muted select-none">{sign}</span>
      <span className="min-w-0 flex-1 pr-3 whitespace-pre-wrap wrap-anywhere">
        {line.segments.map(({ text, changed }, index) =>
          changed ? (
            <Mark key={index} className={clsx('rounded-xs no-underline', mark)}>
              {text}
            </Mark>
          ) : (
            text
          ),
        )}
      </span>
    </div>
  );
}

/** Where there is no room for two sides, each pair of lines is stacked. */
function DiffLines({ lines, layout }: { lines: DiffLine[]; layout: DiffLayout }): ReactNode {
  if (layout === 'unified') {
    return lines.map((line, index) => <Line key={index} line={line} numbers={['old_line', 'new_line']} />);
  }
  return pairLines(lines).map(([old, next], index) => (
    <div key={index} className="grid grid-cols-1 @xl:grid-cols-2">
      <Line line={old} numbers={['old_line']} className={clsx('@xl:border-r', old === next && '@max-xl:hidden')} />
      <Line line={next} numbers={['new_line']} />
    </div>
  ));
}

const STEP_LINES = 400;

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="font-mono text-xs whitespace-nowrap">
      <span className="text-good">+{formatCount(added)}</span> <span className="text-bad">−{formatCount(removed)}</span>
    </span>
  );
}

function StretchView({ stretch, layout }: { stretch: Stretch; layout: DiffLayout }): ReactNode {
  const { folded, count, lines } = stretch;
  const [shown, setShown] = useState(folded ? 0 : STEP_LINES);
  return (
    <>
      <DiffLines lines={lines.slice(0, shown)} layout={layout} />
      {count > shown && (
        <button
          type="button"
          disabled={lines.length === 0}
          onClick={() => setShown(shown + STEP_LINES)}
          className="flex h-7 w-full items-center gap-2 bg-subtle px-4 font-sans text-muted -outline-offset-2 enabled:hover:bg-hover enabled:hover:text-ink"
        >
          {lines.length > 0 && <ChevronsUpDown className="size-3.5" />}
          {plural(count - shown, folded ? 'unchanged line' : 'more line')}
        </button>
      )}
    </>
  );
}

interface FileDiffViewProps {
  file: FileDiff;
  layout: DiffLayout;
  /** The newer version, which lets unchanged stretches be unfolded. */
  text?: string;
  defaultOpen: boolean;
  /** Follows the path. */
  badge?: ReactNode;
  /** Goes above the lines, and takes the place of the remark on a file that has none. */
  note?: ReactNode;
}

export function FileDiffView({ file, layout, text, defaultOpen, badge, note }: FileDiffViewProps): ReactNode {
  const stretches = useMemo(() => stretchesOf(file, text), [file, text]);
  const mode = describeModeChange(file);
  const noLines = file.status === 'changed' ? 'Its text is the same.' : 'An empty file.';
  return (
    <Disclosure
      defaultOpen={defaultOpen}
      summaryClassName="h-9 px-3 hover:bg-subtle"
      summary={
        <>
          <code className="truncate text-xs font-semibold" title={file.path}>
            {file.path}
          </code>
          {badge}
          {file.status !== 'changed' && <Badge className="capitalize">{file.status}</Badge>}
          {mode && <Badge>{mode}</Badge>}
          <span className="flex-1" />
          {!file.binary && <LineCounts {...file} />}
        </>
      }
    >
      <div className="border-t font-mono text-xs/5">
        {note && <div className="px-4 py-2 font-sans text-muted not-last:border-b">{note}</div>}
        {stretches.map((stretch, index) => (
          <StretchView key={index} stretch={stretch} layout={file.status === 'changed' ? layout : 'unified'} />
        ))}
        {stretches.length === 0 && !note && (
          <p className="px-4 py-2 font-sans text-muted">{file.binary ? 'Not a text file.' : noLines}</p>
        )}
      </div>
    </Disclosure>
  );
}
