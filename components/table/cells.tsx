import clsx from 'clsx';
import { ArrowDown, ArrowUp, ChevronsUpDown } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Column } from './column';

const SHOWN_FROM = { sm: '@max-md:hidden', md: '@max-3xl:hidden', lg: '@max-5xl:hidden' } as const;

const FOLDED_UNTIL = { sm: '@md:hidden', md: '@3xl:hidden', lg: '@5xl:hidden' } as const;

const LAST_UNTIL = { sm: '@max-md:pr-4', md: '@max-3xl:pr-4!', lg: '@max-5xl:pr-4!' } as const;

const ORDERS = {
  asc: { name: 'ascending', Icon: ArrowUp },
  desc: { name: 'descending', Icon: ArrowDown },
} as const;

export function cellClass<Row>(column: Column<Row>, columns: readonly Column<Row>[]): string {
  // Where all that follow are hidden, it is the last, and needs the margin of one.
  const later = columns.slice(columns.indexOf(column) + 1).map(({ from }) => from);
  const next = ([undefined, 'sm', 'md', 'lg'] as const).find((from) => later.includes(from));
  return clsx(
    'px-2 first:pl-4 last:pr-4 @xl:px-3 @xl:first:pl-4 @xl:last:pr-4',
    column.numeric ? 'text-right tabular-nums' : 'text-left',
    column.grow ? 'w-full max-w-0 min-w-32 truncate' : 'whitespace-nowrap',
    column.from && SHOWN_FROM[column.from],
    next && LAST_UNTIL[next],
  );
}

function Content<Row>({ column, row }: { column: Column<Row>; row: Row }): ReactNode {
  return column.cell(row);
}

/** Memoised, so that moving the selection does not format every cell again. */
export const CellContent = memo(Content) as typeof Content;

export function FoldedCells<Row>({ columns, row }: { columns: readonly Column<Row>[]; row: Row }): ReactNode {
  const folded = columns.filter(({ fold }) => fold);
  if (folded.length === 0) return null;
  return (
    <div className="flex flex-wrap gap-x-1.5">
      {folded.map((column) => (
        <div key={column.id} className={clsx('mt-1 empty:hidden', FOLDED_UNTIL[column.from ?? 'sm'])}>
          <CellContent column={column} row={row} />
        </div>
      ))}
    </div>
  );
}

interface HeaderCellProps<Row> {
  column: Column<Row>;
  className?: string;
  sorted: keyof typeof ORDERS | false;
  onSort: () => void;
}

export function HeaderCell<Row>({ column, className, sorted, onSort }: HeaderCellProps<Row>): ReactNode {
  const order = sorted ? ORDERS[sorted] : undefined;
  const Icon = order?.Icon ?? ChevronsUpDown;
  return (
    <th scope="col" aria-sort={order?.name} className={clsx(className, 'h-8 text-xs font-medium text-muted')}>
      {column.sortValue ? (
        <button
          type="button"
          onClick={onSort}
          className={clsx(
            'inline-flex h-6 items-center gap-1 hover:text-ink',
            column.numeric && 'flex-row-reverse',
            order && 'text-ink',
          )}
        >
          {column.header}
          <Icon className={clsx('size-3', !order && 'opacity-40')} />
        </button>
      ) : (
        <span className={clsx(column.hideHeader && 'sr-only')}>{column.header}</span>
      )}
    </th>
  );
}
