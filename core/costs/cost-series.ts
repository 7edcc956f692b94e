import type { CostRow, CostTotal } from '@/core/captures/views';
import { addDays, daysBetween } from '@/core/time/time-range';

export type Period = 'day' | 'week' | 'month';
export type Measure = 'cost' | 'tokens';

export interface CostSeries {
  period: Period;
  /** The largest first. `rest` marks the one that sums all the smaller ones. */
  series: { name: string | null; total: number; rest: boolean }[];
  /** Each period by its first day, with a value for each series. */
  points: { start: string; values: number[] }[];
}

const MOST_SERIES = 7;
/** Past this many bars, which takes a stray timestamp, the empty ones are left out. */
const MOST_POINTS = 240;

export function totalTokens(total: CostTotal): number {
  return total.input_tokens + total.output_tokens;
}

/** Days, until their bars would be too thin to read. */
function periodFor(days: number): Period {
  if (days <= 120) return 'day';
  return days <= 500 ? 'week' : 'month';
}

function startOf(period: Period, day: string): string {
  if (period === 'week') return addDays(day, -((new Date(day).getUTCDay() + 6) % 7));
  return period === 'month' ? `${day.slice(0, 8)}01` : day;
}

function everyStart(period: Period, first: string, last: string): string[] {
  const starts: string[] = [];
  // From a month's first day, 31 days always lead into the next month.
  const stride = { day: 1, week: 7, month: 31 }[period];
  for (
    let start = startOf(period, first);
    daysBetween(start, last) >= 0;
    start = startOf(period, addDays(start, stride))
  ) {
    if (starts.push(start) > MOST_POINTS) return [];
  }
  return starts;
}

interface SeriesOptions {
  stack: 'team' | 'model';
  measure: Measure;
  /** Days to take in even if nothing was spent on them. */
  span: string[];
}

/** Rows grouped by day and by `stack`, as the bars of a stacked chart. */
export function costSeries(rows: CostRow[], { stack, measure, span }: SeriesOptions): CostSeries {
  const amounts = rows
    .map((row) => ({
      name: row[stack] ?? null,
      day: row.day ?? '',
      value: measure === 'cost' ? (row.cost_usd ?? 0) : totalTokens(row),
    }))
    .filter(({ value }) => value > 0);
  const totals = new Map<string | null, number>();
  for (const { name, value } of amounts) totals.set(name, (totals.get(name) ?? 0) + value);
  const ranked = [...totals].map(([name, total]) => ({ name, total, rest: false })).sort((a, b) => b.total - a.total);
  const series = ranked.slice(0, MOST_SERIES);
  const places = new Map(series.map(({ name }, place) => [name, place]));
  const rest = ranked.slice(MOST_SERIES).reduce((sum, { total }) => sum + total, 0);
  if (rest > 0) series.push({ name: null, total: rest, rest: true });

  const days = [...span, ...amounts.map(({ day }) => day)].sort();
  const [first = '', last = ''] = [days[0], days.at(-1)];
  const period = periodFor(daysBetween(first, last));
  const zeros = (): number[] => series.map(() => 0);
  const bars = new Map(amounts.length > 0 ? everyStart(period, first, last).map((start) => [start, zeros()]) : []);
  for (const { name, day, value } of amounts) {
    const start = startOf(period, day);
    const values = bars.get(start) ?? zeros();
    const place = places.get(name) ?? MOST_SERIES;
    values[place] = (values[place] ?? 0) + value;
    bars.set(start, values);
  }
  const points = [...bars].map(([start, values]) => ({ start, values }));
  return { period, series, points: points.sort((a, b) => a.start.localeCompare(b.start)) };
}
