import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useClock } from '@/components/viewer/clock';
import type { Bar } from '@/core/captures/counts';
import { DAY_MS, formatDay, formatMonthDay, wallClock } from '@/core/time/time';

const TICKS = 6;

/** Names the start of a few bars, each only as closely as their length needs. */
export function TimeAxis({ bars }: { bars: Bar[] }): ReactNode {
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
