'use client';

import clsx from 'clsx';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from 'react';
import { useClock } from '@/components/viewer/time';
import { type Bar, totalOf } from '@/core/captures/counts';
import { formatCount, plural } from '@/core/format/number';
import { formatPeriod } from '@/core/time/period';
import { DAY_MS, formatDay, formatMonthDay, wallClock } from '@/core/time/time';

const TICKS = 6;

/** Names the start of a few bars, each only as closely as their length needs. */
function TimeAxis({ bars }: { bars: Bar[] }): ReactNode {
  const { zone } = useClock();
  const every = Math.ceil(bars.length / TICKS);
  const length = Math.max(...bars.map(({ from, to }) => to - from));

  function label({ from }: Bar): string {
    const { day, time } = wallClock(from, zone);
    if (length >= DAY_MS) return formatDay(day);
    return `${formatMonthDay(day)}, ${time.slice(0, length < 60_000 ? 8 : 5)}`;
  }

  return (
    <div aria-hidden className="relative h-5 overflow-hidden text-[11px]/5 whitespace-nowrap text-muted tabular-nums">
      {bars.map(
        (bar, index) =>
          index % every === 0 &&
          index < bars.length * 0.88 && (
            <span
              key={bar.from}
              style={{ left: `${(100 * index) / bars.length}%` }}
              className={clsx('absolute border-l pl-1', (index / every) % 3 !== 0 && 'max-md:hidden')}
            >
              {label(bar)}
            </span>
          ),
      )}
    </div>
  );
}

/** Stripes, so that failing captures stand apart without their colour. */
export const FAILING_FILL =
  'bg-bad bg-[repeating-linear-gradient(135deg,transparent_0_3px,var(--color-surface)_3px_4px)]';

function together(bars: Bar[]): Bar {
  return { from: bars[0]?.from ?? 0, to: bars.at(-1)?.to ?? 0, ...totalOf(bars) };
}

/** One capture among thousands still gets a mark. */
function Segment({ count, most, className }: { count: number; most: number; className: string }): ReactNode {
  return count > 0 && <div className={clsx('min-h-0.5', className)} style={{ height: `${(100 * count) / most}%` }} />;
}

/** Captures over time. A click, a drag or Enter narrows the list to those bars. */
export function Histogram({ bars, onNarrow }: { bars: Bar[]; onNarrow: (range: Bar) => void }): ReactNode {
  const { zone } = useClock();
  const [pointed, setPointed] = useState<number>();
  const [anchor, setAnchor] = useState<number>();
  const last = bars.length - 1;
  const within = (index: number): number => Math.max(0, Math.min(last, index));
  const at = within(pointed ?? last);
  const spanTo = (index: number): Bar[] =>
    bars.slice(Math.min(anchor ?? index, index), Math.max(anchor ?? index, index) + 1);
  const chosen = spanTo(at);
  const total = together(chosen);
  const most = Math.max(...bars.map(({ captures }) => captures));
  const reading = `${formatPeriod(total.from, total.to, zone)}: ${plural(total.captures, 'capture')}, ${formatCount(total.failing - total.routine)} failing`;

  function barUnder({ clientX, currentTarget }: PointerEvent<HTMLElement>): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return within(Math.floor(((clientX - left) / width) * bars.length));
  }

  function press(event: PointerEvent<HTMLElement>): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setAnchor(barUnder(event));
    setPointed(barUnder(event));
  }

  function letGo(): void {
    setAnchor(undefined);
    setPointed(undefined);
  }

  function narrowTo(index: number): void {
    onNarrow(together(spanTo(index)));
    letGo();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const moves: Record<string, number> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last };
    const target = moves[event.key];
    if (event.altKey || event.metaKey) return;
    if (event.key === 'Enter' || event.key === ' ') narrowTo(at);
    else if (target === undefined) return;
    else {
      setAnchor(event.shiftKey ? (anchor ?? at) : undefined);
      setPointed(within(target));
    }
    event.preventDefault();
  }

  return (
    <div className="group relative">
      <div
        role="slider"
        tabIndex={0}
        aria-label="Captures over time"
        aria-describedby="histogram-keys"
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={at}
        aria-valuetext={reading}
        onPointerDown={press}
        onPointerMove={(event) => setPointed(barUnder(event))}
        onPointerUp={(event) => anchor !== undefined && narrowTo(barUnder(event))}
        // A pointer that drifts off must not undo what the keyboard has chosen.
        onPointerLeave={({ currentTarget }) => currentTarget.matches(':focus-visible') || letGo()}
        onPointerCancel={letGo}
        onKeyDown={onKeyDown}
        onFocus={() => setPointed(at)}
        onBlur={letGo}
        className="flex h-16 cursor-crosshair touch-pan-y border-b border-line-strong select-none"
      >
        {bars.map((bar) => (
          <div
            key={bar.from}
            className={clsx(
              'flex min-w-0 flex-1 flex-col justify-end sm:px-px',
              pointed !== undefined && chosen.includes(bar) && 'bg-accent/15',
            )}
          >
            <Segment count={bar.captures - bar.failing + bar.routine} most={most} className="bg-series-rest" />
            <Segment count={bar.failing - bar.routine} most={most} className={FAILING_FILL} />
          </div>
        ))}
      </div>
      <TimeAxis bars={bars} />
      <p
        className={clsx(
          'pointer-events-none absolute top-17 z-10 max-w-full rounded-md border bg-surface px-2 py-1 text-xs shadow-lg',
          pointed === undefined && 'hidden',
        )}
        style={{
          left: `${(100 * (at + 0.5)) / bars.length}%`,
          translate: `${(-100 * (at + 0.5)) / bars.length}%`,
          width: 'max-content',
        }}
      >
        {reading}
        <span id="histogram-keys" className="hidden text-muted group-has-focus-visible:block">
          ← → to move, Shift to select more, Enter to narrow
        </span>
      </p>
    </div>
  );
}
