'use client';

import type { RowData } from '@tanstack/react-table';
import clsx from 'clsx';
import Link from 'next/link';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { LinkLoading } from '@/components/ui/loading-bar';
import { plural } from '@/core/format/number';
import { CellContent, cellClass, FoldedCells, HeaderCell } from './cells';
import type { Column } from './column';
import { type SortedTableOptions, useSortedTable } from './use-sorted-table';

interface DataTableProps<Row> extends SortedTableOptions<Row> {
  label: string;
  /** Makes the whole row a link. */
  rowHref?: (row: Row) => string | null;
  /** Takes over a plain click on that link; opening it in a new tab still follows `rowHref`. */
  onOpen?: (row: Row) => void;
  selectedId?: string | null;
  /** How many rows show before "Show more". */
  firstRows?: number;
  empty?: ReactNode;
}

const MORE_ROWS = 200;

/** A click anywhere in a row follows its link, unless it was meant for a control or to select text. */
function followRowLink(event: MouseEvent<HTMLElement>): void {
  const target = event.target as Element;
  if (!event.currentTarget.contains(target) || target.closest('a, button, input, select, label')) return;
  if (window.getSelection()?.type === 'Range') return;
  const link = event.currentTarget.querySelector('[data-row-link]');
  link?.dispatchEvent(new window.MouseEvent('click', event.nativeEvent));
}

/** Its columns hold functions, so render it from a client component. It belongs in a flush `Card`. */
export function DataTable<Row extends RowData>(props: DataTableProps<Row>): ReactNode {
  const { label, columns, rowHref, onOpen, selectedId, firstRows = MORE_ROWS, empty } = props;
  const table = useSortedTable(props);
  const [shown, setShown] = useState(firstRows);
  const rows = table.getRowModel().rows;
  const linked = columns.find((column) => column.link) ?? columns[0];
  const classes = new Map(columns.map((column) => [column, cellClass(column, columns)]));
  if (rows.length === 0 && empty) return empty;

  function rowLink(row: Row, href: string, column: Column<Row>): ReactNode {
    const open = (event: { preventDefault: () => void }): void => {
      event.preventDefault();
      onOpen?.(row);
    };
    return (
      <Link
        data-row-link
        href={href}
        prefetch={false}
        onNavigate={onOpen && open}
        className="block truncate -outline-offset-1"
      >
        <CellContent column={column} row={row} />
        <LinkLoading />
      </Link>
    );
  }

  return (
    <div className="@container relative overflow-x-auto">
      <table aria-label={label} className="w-full">
        <thead className="border-b bg-subtle">
          <tr>
            {columns.map((column) => (
              <HeaderCell
                key={column.id}
                column={column}
                className={classes.get(column)}
                sorted={table.getColumn(column.id)?.getIsSorted() ?? false}
                onSort={() => table.getColumn(column.id)?.toggleSorting()}
              />
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">
          {rows.slice(0, shown).map(({ id, original: row }) => {
            const href = rowHref?.(row);
            return (
              <tr
                key={id}
                aria-current={id === selectedId || undefined}
                onClick={href ? followRowLink : undefined}
                className={clsx(
                  href && 'cursor-pointer',
                  id === selectedId
                    ? 'bg-accent-soft shadow-[inset_2px_0_var(--color-accent)]'
                    : href && 'hover:bg-subtle',
                )}
              >
                {columns.map((column) => (
                  <td key={column.id} className={clsx(classes.get(column), 'py-2')}>
                    {href && column === linked ? rowLink(row, href, column) : <CellContent column={column} row={row} />}
                    {column.grow && <FoldedCells columns={columns} row={row} />}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {rows.length > shown && (
        <div className="border-t p-1 text-center">
          <Button variant="ghost" size="sm" onClick={() => setShown(shown + MORE_ROWS)}>
            Show more ({plural(rows.length - shown, 'row')} left)
          </Button>
        </div>
      )}
    </div>
  );
}
