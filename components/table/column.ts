import type { ReactNode } from 'react';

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
