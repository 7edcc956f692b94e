import clsx from 'clsx';
import type { ReactNode } from 'react';
import { pairLines } from '@/core/skills/diff-layout';
import type { DiffLine } from '@/core/skills/skill-diff';

export const DIFF_LAYOUTS = ['split', 'unified'] as const;
export type DiffLayout = (typeof DIFF_LAYOUTS)[number];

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
export function DiffLines({ lines, layout }: { lines: DiffLine[]; layout: DiffLayout }): ReactNode {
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
