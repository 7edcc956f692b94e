import type { ReactNode } from 'react';
import { REST_COLOR } from './palette';

export interface LegendItem {
  label: string;
  color?: string;
  value?: ReactNode;
}

export function Swatch({ color }: { color: string }): ReactNode {
  return <span className="size-2 shrink-0 rounded-xs" style={{ background: color }} />;
}

interface ChartFrameProps {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  legend?: LegendItem[];
  height?: number;
  /** A recharts chart with `responsive width="100%" height="100%"`. */
  children: ReactNode;
}

/** Reserves the chart's height, so that the page does not jump when it is drawn. */
export function ChartFrame({ label, legend, height = 240, children }: ChartFrameProps): ReactNode {
  return (
    <figure aria-label={label} className="min-w-0">
      <div
        style={{ height }}
        className="rounded-md empty:animate-pulse empty:bg-subtle has-[>template]:bg-subtle [&_:focus:not(:focus-visible)]:outline-none"
      >
        {children}
      </div>
      {legend && (
        <figcaption className="mt-3 flex flex-wrap gap-x-4 gap-y-1 text-xs">
          {legend.map((item) => (
            <span key={item.label} className="flex min-w-0 items-center gap-1.5">
              {item.color && <Swatch color={item.color} />}
              <span className="truncate">{item.label}</span>
              <span className="text-muted">{item.value}</span>
            </span>
          ))}
        </figcaption>
      )}
    </figure>
  );
}

export function ChartTooltip({ title, items }: { title: ReactNode; items: LegendItem[] }): ReactNode {
  return (
    <div className="max-w-72 min-w-40 rounded-lg border bg-surface px-3 py-2 text-xs/5 shadow-lg">
      <p className="font-semibold">{title}</p>
      {items.map((item) => (
        <p key={item.label} className="flex items-center gap-1.5">
          {item.color && <Swatch color={item.color} />}
          <span className="truncate text-muted">{item.label}</span>
          <span className="ml-auto pl-3 tabular-nums">{item.value}</span>
        </p>
      ))}
    </div>
  );
}

interface DotProps {
  cx?: number;
  cy?: number;
  number?: number;
  accent?: boolean;
}

/** A point of a scatter chart. One that has a number is large enough to hold it. */
export function Dot({ cx, cy, number, accent }: DotProps): ReactNode {
  const fill = accent ? 'var(--color-accent)' : REST_COLOR;
  return (
    <>
      <circle cx={cx} cy={cy} r={number === undefined ? 5 : 9} fill={fill} stroke="var(--color-surface)" />
      <text x={cx} y={cy} dy="0.35em" textAnchor="middle" className="fill-surface text-[11px] font-semibold">
        {number}
      </text>
    </>
  );
}
