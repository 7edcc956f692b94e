'use client';

import {
  type ColumnDef,
  createSortedRowModel,
  functionalUpdate,
  type ReactTable,
  type RowData,
  rowSortingFeature,
  type SortingState,
  sortFn_alphanumeric,
  sortFn_basic,
  tableFeatures,
  useTable,
} from '@tanstack/react-table';
import clsx from 'clsx';
import Link from 'next/link';
import { parseAsString, useQueryState } from 'nuqs';
import { type MouseEvent, type ReactNode, useMemo, useState } from 'react';
import { ShowMore } from '@/components/ui/button';
import { LinkLoading } from '@/components/ui/loading-bar';
import { plural } from '@/core/format/number';
import { asObject } from '@/core/json';
import { CellContent, cellClass, FoldedCells, HeaderCell } from './cells';
import type { Column } from './column';

const features = tableFeatures({ rowSortingFeature, sortedRowModel: createSortedRowModel() });

interface SortedTableOptions<Row> {
  /** Keep the array stable: declare it at module level or memoise it. */
  columns: readonly Column<Row>[];
  rows: Row[];
  /** By default, its `id`, or else its place. */
  rowId?: (row: Row) => string;
  /** The URL parameter that holds the order; each sortable table on a page needs its own. */
  sortParam?: string;
  /** A column's id, after a minus sign for the largest first. */
  defaultSort?: string;
}

function definitionOf<Row extends RowData>(column: Column<Row>): ColumnDef<typeof features, Row> {
  return {
    id: column.id,
    accessorFn: (row) => column.sortValue?.(row) ?? undefined,
    enableSorting: column.sortValue !== undefined,
    sortFn: column.numeric ? sortFn_basic : sortFn_alphanumeric,
    sortDescFirst: column.numeric ?? false,
    sortUndefined: 'last',
  };
}

/** A table model whose order lives in the URL. */
function useSortedTable<Row extends RowData>(options: SortedTableOptions<Row>): ReactTable<typeof features, Row> {
  const { columns, rows, rowId, sortParam = 'sort', defaultSort = '' } = options;
  const [sort, setSort] = useQueryState(sortParam, parseAsString.withDefault(defaultSort));
  const definitions = useMemo(() => columns.map(definitionOf), [columns]);
  const sorting = useMemo((): SortingState => {
    const id = sort.replace(/^-/, '');
    return columns.some((column) => column.id === id) ? [{ id, desc: id !== sort }] : [];
  }, [sort, columns]);

  return useTable({
    features,
    columns: definitions,
    data: rows,
    getRowId: rowId ?? ((row, index) => String(asObject(row).id ?? index)),
    state: { sorting },
    enableMultiSort: false,
    enableSortingRemoval: false,
    onSortingChange: (update) => {
      const [next] = functionalUpdate(update, sorting);
      void setSort(next ? `${next.desc ? '-' : ''}${next.id}` : null);
    },
  });
}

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
          <ShowMore left={plural(rows.length - shown, 'row')} onClick={() => setShown(shown + MORE_ROWS)} />
        </div>
      )}
    </div>
  );
}
