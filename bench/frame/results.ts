import { table } from '@/cli/table';

/** One line of the result table. Figures are text, so that each brings its own unit. */
export interface Row {
  work: string;
  ours: string;
  peer?: string;
  ratio?: string;
  target?: string;
  /** Left out for a figure that is only reported. */
  met?: boolean;
}

/** What a `*.bench.ts` file exports as `run`. */
export type Benchmark = () => AsyncIterable<Row>;

export function resultTable(rows: Row[]): string {
  const verdict = ({ met }: Row): string => (met === undefined ? '' : met ? 'met' : 'MISSED');
  return table(
    ['Work', 'Skillgauge', 'Peer', 'Ratio', 'Target', ''],
    rows.map((row) => [row.work, row.ours, row.peer ?? '', row.ratio ?? '', row.target ?? '', verdict(row)]),
  );
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Takes the contenders in turn, round after round, so that a noisy moment costs them alike. Gives their medians. */
export async function interleave<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const samples = (Object.keys(contenders) as Name[]).map((name) => ({ name, values: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { name, values } of samples) values.push(await contenders[name]());
  }
  return Object.fromEntries(samples.map(({ name, values }) => [name, median(values)])) as Record<Name, number>;
}
