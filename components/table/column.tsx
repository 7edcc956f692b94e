import type { ReactNode } from 'react';
import { Time } from '@/components/viewer/time';
import { UNKNOWN } from '@/core/format/number';

export interface Column<Row> {
  id: string;
  header: string;
  /** Keeps the header for screen readers only, as for a column of icons or buttons. */
  hideHeader?: boolean;
  cell: (row: Row) => ReactNode;
  /** Makes the column sortable. Null sorts last in both directions. */
  sortValue?: (row: Row) => string | number | null;
  /** Aligns to the right, and sorts the largest first. */
  numeric?: boolean;
  /** Takes the width that the other columns leave, and lets its content be truncated. */
  grow?: boolean;
  /** Hides the column while the table is narrower than this. */
  from?: 'sm' | 'md' | 'lg';
  /** While it is hidden, its cell shows under that of the growing column. For a status, which no reader can do without. */
  fold?: boolean;
  /** Wraps the cell in the row's link. The first column does, unless another asks. */
  link?: boolean;
}

type Width = Column<unknown>['from'];

/** A number that the table can be sorted by. Where `value` is undefined, the row has no such figure. */
export function numberColumn<Row>(
  id: string,
  header: string,
  value: (row: Row) => number | null | undefined,
  format: (value: number | null) => ReactNode,
  from?: Width,
): Column<Row> {
  const sortValue = (row: Row): number | null => value(row) ?? null;
  const cell = (row: Row): ReactNode => (value(row) === undefined ? UNKNOWN : format(sortValue(row)));
  return { id, header, from, numeric: true, sortValue, cell };
}

/** A time that the table can be sorted by. */
export function timeColumn<Row>(
  id: string,
  header: string,
  value: (row: Row) => string | undefined,
  from: Width,
): Column<Row> {
  const sortValue = (row: Row): number | null => Date.parse(value(row) ?? '') || null;
  function cell(row: Row): ReactNode {
    const time = value(row);
    return <span className="text-muted">{time && <Time value={time} />}</span>;
  }
  return { id, header, from, numeric: true, sortValue, cell };
}

/** Buttons or a checkbox, under a header that only screen readers get. */
export function controlColumn<Row>(header: string, cell: Column<Row>['cell']): Column<Row> {
  return { id: header.toLowerCase(), header, hideHeader: true, cell };
}
