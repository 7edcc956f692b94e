'use client';

import clsx from 'clsx';
import { CircleX, Hourglass, type LucideIcon, MessagesSquare, Sparkles, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ShowMore } from '@/components/ui/button';
import { endOf, type Span } from '@/core/captures/timing';
import { plural } from '@/core/format/number';
import { isSimulatedModel } from '@/core/models/simulated';
import { formatDuration } from '@/core/time/duration';

/** `number` is that of the call which it begins, in a session. */
type Numbered = Span & { number?: number };

const ICONS: Record<Span['kind'], LucideIcon> = {
  model: Sparkles,
  tool: Wrench,
  conversation: MessagesSquare,
  pause: Hourglass,
};
const ROW = 'grid w-full grid-cols-[minmax(0,min(11rem,36%))_minmax(0,1fr)_4.75rem] items-center gap-2 px-3 text-left';
const MORE_ROWS = 200;

function SpanBar({ span, total }: { span: Span; total: number }): ReactNode {
  const { kind, start_ms, duration_ms, ttft_ms, failed } = span;
  const left = `min(${(100 * (start_ms ?? 0)) / total}%, 100% - 4px)`;
  if (kind === 'pause')
    return <span className="absolute -inset-y-1.5 border-l border-dashed border-muted" style={{ left }} />;
  const color = failed ? 'text-bad' : kind === 'tool' ? 'text-series-2' : 'text-series-1';
  if (duration_ms === null) {
    return (
      start_ms !== null && (
        <span className={clsx('absolute top-0.5 size-2 rotate-45 border border-current', color)} style={{ left }} />
      )
    );
  }
  const waited = `${(100 * Math.min(ttft_ms ?? 0, duration_ms)) / (duration_ms || 1)}%`;
  return (
    <span
      className={clsx(
        'absolute inset-y-0 flex min-w-1 overflow-clip rounded-xs',
        color,
        start_ms === null && 'border border-dashed border-current',
      )}
      style={{ left, width: `${(100 * duration_ms) / total}%` }}
    >
      <span className="bg-current opacity-30" style={{ width: waited }} />
      {start_ms !== null && <span className="flex-1 bg-current" />}
    </span>
  );
}

function describe({ kind, start_ms, ttft_ms }: Span): string {
  if (kind === 'pause') return 'Not drawn to scale';
  const start = start_ms === null ? 'Start unknown' : `Starts at ${formatDuration(start_ms)}`;
  return ttft_ms === null ? start : `${start}, first token after ${formatDuration(ttft_ms)}`;
}

function Row({ span, total, detail }: { span: Numbered; total: number; detail: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  const { kind, name, duration_ms, estimated, failed } = span;
  const Icon = ICONS[kind];
  const cells = (
    <>
      <span
        title={name}
        className={clsx(
          'flex items-center gap-1.5',
          kind === 'tool' && 'pl-3 font-mono',
          kind === 'pause' && 'text-muted',
        )}
      >
        {failed ? (
          <CircleX role="img" aria-label="Failed" className="size-3.5 text-bad" />
        ) : (
          <Icon className="size-3.5 text-muted" />
        )}
        {span.number && <span className="text-muted tabular-nums">{span.number}</span>}
        <span className="truncate">{name}</span>
      </span>
      <span role="img" aria-label={describe(span)} title={describe(span)} className="relative h-3">
        <SpanBar span={span} total={total} />
      </span>
      <span
        className={clsx(
          'text-right whitespace-nowrap tabular-nums',
          (duration_ms === null || kind === 'pause') && 'text-muted',
        )}
      >
        {duration_ms === null ? 'unknown' : `${estimated ? '~' : ''}${formatDuration(duration_ms)}`}
      </span>
    </>
  );
  if (!detail) return <li className={clsx(ROW, 'h-6 text-xs')}>{cells}</li>;
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className={clsx(ROW, 'h-6 text-xs -outline-offset-2 hover:bg-hover aria-expanded:bg-hover')}
      >
        {cells}
      </button>
      {open && <div className="mb-1 border-b p-3">{detail}</div>}
    </li>
  );
}

/** Explains only the marks that are in use. */
function legendOf(spans: Span[]): string {
  const [first, ...others] = spans.flatMap(({ ttft_ms }) => ttft_ms ?? []);
  const marks = [
    first !== undefined && `Pale: until the first token${others.length > 0 ? '' : `, ${formatDuration(first)}`}`,
    spans.some(({ kind, name }) => kind === 'model' && isSimulatedModel(name)) && 'Simulated model',
    spans.some(({ estimated }) => estimated) && '~ estimated from the gap between two events',
    spans.some((span) => span.start_ms === null && span.duration_ms !== null) && 'Dashed: start unknown',
    spans.some((span) => span.start_ms !== null && span.duration_ms === null) && '◇ length unknown',
  ];
  return marks.filter(Boolean).join(' · ');
}

interface WaterfallProps<Timed> {
  spans: Timed[];
  /** How many rows show before "Show more". */
  firstRows: number;
  /** What a row opens to, if anything. */
  detailOf: (span: Timed) => ReactNode;
}

export function Waterfall<Timed extends Numbered>({ spans, firstRows, detailOf }: WaterfallProps<Timed>): ReactNode {
  const [shown, setShown] = useState(spans.length <= firstRows + 2 ? spans.length : firstRows);
  const total = spans.reduce((latest, span) => (span.kind === 'pause' ? latest : Math.max(latest, endOf(span))), 0);
  if (total === 0 && spans.every(({ duration_ms }) => duration_ms === null)) {
    return <p className="text-xs text-muted">Timing is unknown: the source recorded no durations.</p>;
  }
  return (
    <figure aria-label="Timing" className="overflow-clip rounded-lg border pb-1.5">
      <div className={clsx(ROW, 'mb-1.5 h-7 border-b bg-subtle text-xs text-muted tabular-nums')}>
        <span className="font-medium">Timing</span>
        <span className="flex justify-between">
          <span>0</span>
          <span>{formatDuration(total)}</span>
        </span>
        <span className="text-right font-medium">Took</span>
      </div>
      <ol>
        {spans.slice(0, shown).map((span, index) => (
          <Row key={index} span={span} total={total || 1} detail={detailOf(span)} />
        ))}
      </ol>
      {spans.length > shown && (
        <ShowMore
          left={plural(spans.length - shown, 'call')}
          className="ml-1"
          onClick={() => setShown(shown + MORE_ROWS)}
        />
      )}
      <figcaption className="px-3 pt-1 text-xs text-muted empty:hidden">{legendOf(spans)}</figcaption>
    </figure>
  );
}
