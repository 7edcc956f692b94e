import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import type { Fetched } from '@/components/ui/use-fetched';
import type { Bar, CaptureCounts } from '@/core/captures/counts';
import { formatCount, formatShare, plural } from '@/core/format/number';
import { FAILING_FILL, Histogram } from './histogram';

function Totals({ counts }: { counts: CaptureCounts }): ReactNode {
  const { captures, capped } = counts;
  const failing = counts.failing - counts.routine;
  return (
    <p className="flex h-6 items-center gap-x-3 text-xs whitespace-nowrap text-muted tabular-nums">
      <span
        className="font-semibold text-ink"
        title={capped ? 'With these filters, older matches are not counted' : undefined}
      >
        {capped ? `The newest ${formatCount(captures)} matches` : plural(captures, 'capture')}
      </span>
      <span className="flex items-center gap-1.5">
        <span className={clsx('size-2.5 rounded-xs', FAILING_FILL)} />
        {formatCount(failing)} failing{failing > 0 && ` (${formatShare(failing / captures)})`}
      </span>
      <span className="ml-auto truncate max-md:hidden">
        {capped && 'Older matches are listed, but not counted. '}Click or drag to narrow
      </span>
    </p>
  );
}

interface MatchSummaryProps {
  counts: Fetched<CaptureCounts>;
  onNarrow: (range: Bar) => void;
}

/** How many captures match, and when. It keeps its height in every state, so that the rows below never jump. */
export function MatchSummary({ counts, onNarrow }: MatchSummaryProps): ReactNode {
  const { value, error, stale, retry } = counts;
  return (
    <section
      aria-label="Matches"
      aria-busy={stale}
      className={clsx('-my-1 h-27', stale && 'opacity-50 transition-opacity delay-150')}
    >
      {value && <Totals counts={value} />}
      {value && value.histogram.length > 0 && <Histogram bars={value.histogram} onNarrow={onNarrow} />}
      {!value && (
        <div
          role="status"
          className={clsx(
            'flex h-full items-center justify-center gap-3 rounded-lg bg-subtle px-4 text-muted',
            !error && 'animate-pulse',
          )}
        >
          {error ? `The captures could not be counted. ${error}` : <span className="sr-only">Counting</span>}
          {error && (
            <Button size="sm" onClick={retry}>
              Try again
            </Button>
          )}
        </div>
      )}
    </section>
  );
}
